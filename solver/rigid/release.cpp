#include "scree/solver/rigid/release.hpp"

#include "scree/solver/rigid/terrain_touches.hpp"
#include "scree/solver/text.hpp"

namespace scree::rigid {
namespace {

Block make_block(const BlockRelease& given, const Shape& shape, Vec3 origin, bool planar) {
  Block block{given.shape,
              given.density * shape.volume,
              {},
              given.friction,
              given.restitution,
              given.position - origin,
              given.orientation,
              given.velocity};
  const Mat3 rotation = rotation_matrix(given.orientation);
  Mat3 inertia = given.density * shape.inertia;
  // With the same inertia about every axis, a block that is only pushed in the plane stays in it.
  if (planar) inertia = diagonal(uniform(dot(rotation.y, inertia * rotation.y)));
  block.inverse_inertia = inverse(inertia);
  block.angular_momentum = rotation * (inertia * (given.spin * rotation));
  return block;
}

SCREE_FUNCTION bool overlaps(const Hull& hull, const Pose& pose, const Surface& terrain) {
  const double skin = skin_of(hull);
  bool found = terrain.sound(pose.position).distance < hull.inner_radius - skin;
  for (int v = 0; v < hull.vertex_count && !found; ++v) {
    found = terrain.sound(pose.to_world(hull.vertices[v])).distance < -skin;
  }
  if (found) return true;
  find_terrain_touches(
      {hull, pose}, terrain, {skin, skin, 0},
      [&](const Touch& touch, int /*ground*/) { found = found || touch.gap < -skin; });
  return found;
}

// The shortest move along `way` that frees the block; infinite if none up to `farthest` does.
double lift_needed(const Hull& hull, const Pose& pose, const Surface& terrain, Vec3 way,
                   double farthest) {
  const auto stuck = [&](double lift) {
    return overlaps(hull, {pose.position + lift * way, pose.rotation}, terrain);
  };
  const double stride = max(0.25 * hull.inner_radius, 1e-3 * farthest);
  double free = stride;
  for (; stuck(free); free += stride) {
    if (free > farthest) return kInfinity;
  }
  for (double back = stride / 2; back > 0.1 * skin_of(hull); back /= 2) {
    if (!stuck(free - back)) free -= back;
  }
  return free;
}

void free_from_terrain(Block& block, const Hull& hull, const Surroundings& around,
                       const std::string& name) {
  if (around.terrain.empty() || !overlaps(hull, block.pose(), around.terrain)) return;
  // Any deeper is a mistake in the case, rather than a rough placing.
  const double farthest = max(2.0, 4 * hull.outer_radius);
  const Sounding ground = around.terrain.sound(block.position);
  for (Vec3 way : {ground.normal, Vec3{0, 0, 1}}) {
    if (around.planar) way = unit(Vec3{way.x, 0, way.z});
    const double lift = lift_needed(hull, block.pose(), around.terrain, way, farthest);
    if (lift > farthest) continue;
    block.position += lift * way;
    return;
  }
  throw bad_input(text(name, ".position: the block starts in the terrain, and moving it by ",
                       farthest,
                       " m does not free it. Raise it, or check the terrain's `up` and `flip`"));
}

void free_from_walls(Block& block, const Hull& hull, const Surroundings& around,
                     const std::string& name) {
  const std::string outside =
      name + ".position: the block does not start within domain.box. Move it, or widen the box";
  if (!around.open.contains(block.position) || !around.closed.contains(block.position))
    throw bad_input(outside);
  const Pose pose = block.pose();
  for (int axis = 0; axis < 3; ++axis) {
    const double least = around.closed.low[axis] - hull.lowest(pose.rotation[axis]);
    const double most = around.closed.high[axis] + hull.lowest(-pose.rotation[axis]);
    if (least > most + skin_of(hull)) throw bad_input(outside);
    block.position[axis] = clamp(block.position[axis], least, most);
  }
}

SCREE_FUNCTION double depth_of_overlap(const Solid& a, const Solid& b) {
  const double skin = min(skin_of(a.hull), skin_of(b.hull));
  double depth = 0;
  if (norm(a.pose.position - b.pose.position) < a.hull.outer_radius + b.hull.outer_radius)
    find_touches(a, b, {skin, skin, 0},
                 [&](const Touch& touch) { depth = max(depth, -touch.gap); });
  return depth > 10 * skin ? depth : 0;
}

// Of the first pair only, since a wrong spacing makes many.
void warn_of_overlap(std::span<const Block> blocks, const Hulls& hulls, const Warn& warn) {
  std::vector<Pose> poses;
  for (const Block& block : blocks) poses.push_back(block.pose());
  for (std::size_t b = 0; b < blocks.size(); ++b) {
    for (std::size_t a = 0; a < b; ++a) {
      const double depth =
          depth_of_overlap({hulls[blocks[a].shape], poses[a]}, {hulls[blocks[b].shape], poses[b]});
      if (depth == 0) continue;
      warn(text("block.", b, " starts ", depth, " m inside block.", a,
                ". Blocks that overlap are shifted apart in the first steps"));
      return;
    }
  }
}

}  // namespace

std::vector<Block> release(const Scene& scene, const World& world, const Hulls& hulls,
                           const Warn& warn) {
  const Surroundings around = world.on_host();
  std::vector<Block> blocks;
  for (const BlockRelease& given : scene.blocks) {
    const std::string name = text("block.", blocks.size());
    const Hull& hull = hulls[given.shape];
    Block block = make_block(given, scene.shapes[given.shape], world.origin(), around.planar);
    const Vec3 asked = block.position;
    free_from_walls(block, hull, around, name);
    free_from_terrain(block, hull, around, name);
    if (const double moved = norm(block.position - asked); moved > 10 * skin_of(hull)) {
      warn(text(name, " starts inside the ground or a wall, and was moved ", moved,
                " m to free it"));
    }
    blocks.push_back(block);
  }
  warn_of_overlap(blocks, hulls, warn);
  return blocks;
}

}  // namespace scree::rigid

#include "scree/solver/dem/blocks/release.hpp"

#include "scree/physics/contact/narrow_phase.hpp"
#include "scree/solver/core/text.hpp"
#include "scree/solver/dem/collision/broad_phase_sweep.hpp"
#include "scree/solver/dem/collision/scar_floor.hpp"

namespace scree::dem {
namespace {

SCREE_FUNCTION bool overlaps(const Hull& hull, const Pose& pose, const TerrainView& terrain) {
  const double skin = skin_of(hull);
  bool found = false;
  PosedHull{hull, pose}.each_part([&](const PosedHull& part) {
    const double distance = terrain.signed_distance_two_sided(part.pose.position).distance;
    if (found || distance > part.hull.outer_radius) return;
    found = distance < part.hull.inner_radius - skin || comes_within(part, terrain, skin, -skin);
    for (int v = 0; v < part.hull.vertex_count && !found; ++v) {
      found =
          terrain.signed_distance_two_sided(part.pose.to_world(part.hull.vertices[v])).distance <
          -skin;
    }
  });
  return found;
}

// Too deep to be shifted out in the first steps.
SCREE_FUNCTION bool is_buried(const Block& block, const WorldView& around) {
  return !around.closed.contains(block.position) ||
         (!around.terrain.empty() &&
          around.terrain.signed_distance_two_sided(block.position + block.scar_offset).distance <
              0);
}

void free_from_terrain(Block& block, const Hull& hull, const WorldView& around,
                       const std::string& name) {
  if (around.terrain.empty() || !overlaps(hull, block.pose(), around.terrain)) return;
  // Any deeper is a mistake in the case, rather than a rough placing.
  const double farthest = max(2.0, 4 * hull.outer_radius);
  SignedDistance ground = around.terrain.signed_distance(block.position);
  // One that is about halfway through a level sheet was meant to lie on it.
  if (ground.at_sheet)
    ground = around.terrain.signed_distance_two_sided(block.position +
                                                      Vec3{0, 0, 0.5 * hull.inner_radius});
  for (Vec3 way : {ground.normal, Vec3{0, 0, 1}}) {
    if (around.planar) way = unit(Vec3{way.x, 0, way.z});
    const double lift =
        lift_needed(hull, block.pose(), around.terrain, way, farthest, 0.1 * skin_of(hull));
    if (lift > farthest) continue;
    block.position += lift * way;
    return;
  }
  throw bad_input(text(name, ": the block starts in the terrain, and moving it by ", farthest,
                       " m does not free it. Raise it, or check the terrain's `up` and `flip`"));
}

void free_from_walls(Block& block, const Hull& hull, const WorldView& around,
                     const std::string& name) {
  const std::string outside =
      name + ": the block does not start within domain.box. Move it, or widen the box";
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

SCREE_FUNCTION double depth_of_overlap(const PosedHull& a, const PosedHull& b) {
  const double skin = min(skin_of(a.hull), skin_of(b.hull));
  double depth = 0;
  if (norm(a.pose.position - b.pose.position) < a.hull.outer_radius + b.hull.outer_radius)
    collide_hulls(a, b, {skin, skin, 0},
                  [&](const ContactPoint& touch) { depth = max(depth, -touch.gap); });
  return depth > 10 * skin ? depth : 0;
}

// Of the first pair only, since a wrong spacing makes many. What was placed together fits.
void warn_of_overlap(std::span<const Vec3> positions, std::span<const BlockRelease> releases,
                     const Hulls& hulls, const Warn& warn) {
  const auto hull = [&](int id) -> const Hull& { return hulls[hulls.index_of(id)]; };
  std::vector<Sphere> spheres;
  spheres.reserve(positions.size());
  for (int id = 0; id < std::ssize(positions); ++id)
    spheres.push_back({positions[id], hull(id).outer_radius, id});
  std::vector<BlockPair> pairs;
  sweep_and_prune(spheres, pairs);
  for (const auto [a, b] : pairs) {
    const BlockRelease &first = releases[a], &second = releases[b];
    if ((first.is_fixed && second.is_fixed) || (first.is_placed && first.key(a) == second.key(b)))
      continue;
    const Pose one{positions[a], rotation_matrix(first.orientation)},
        other{positions[b], rotation_matrix(second.orientation)};
    const double depth = depth_of_overlap({hull(a), one}, {hull(b), other});
    if (depth <= (first.is_placed || second.is_placed ? 0.05 * hull(b).inner_radius : 0)) continue;
    warn(text(second.key(b), " starts ", depth, " m inside ", first.key(a),
              ". Blocks that overlap are shifted apart in the first steps"));
    return;
  }
}

}  // namespace

Block make_block(int id, const BlockRelease& given, const Scene& scene, const Hulls& hulls,
                 const World& world) {
  const Shape& shape = given.shape_in(scene.shapes);
  const double volume = shape.volume * given.scale * square(given.scale);
  Block block{.id = id,
              .shape = hulls.index_of(id),
              .friction = given.friction,
              .restitution = given.restitution,
              .rolling = given.rolling,
              .mass = given.density * volume,
              .volume = volume,
              .ground_seed = ground_seed(scene, given),
              .bond = given.supports->bond,
              .position = given.position - world.origin(),
              .orientation = given.orientation,
              .velocity = given.velocity,
              .is_fixed = given.is_fixed,
              .is_released = given.kind == BlockKind::kRock};
  const Mat3 rotation = rotation_matrix(given.orientation);
  Mat3 inertia = given.density * std::pow(given.scale, 5) * shape.inertia;
  // With the same inertia about every axis, a block that is only pushed in the plane stays in it.
  if (world.on_host().planar) inertia = diagonal(uniform(dot(rotation.y, inertia * rotation.y)));
  block.inverse_inertia = inverse(inertia);
  block.max_inverse_inertia = max_row_sum(block.inverse_inertia);
  block.angular_momentum = rotation * (inertia * (given.spin * rotation));
  // Debris has rested, but must show that it is still borne.
  if (given.is_fixed || given.kind == BlockKind::kDebris)
    block.rest_time = (given.is_fixed ? 1 : 0.9) * kRestTime;
  return block;
}

double lift_needed(const Hull& hull, const Pose& pose, const TerrainView& terrain, Vec3 way,
                   double farthest, double tolerance) {
  const auto stuck = [&](double lift) {
    return overlaps(hull, {pose.position + lift * way, pose.rotation}, terrain);
  };
  if (!stuck(0)) return 0;
  const double stride = max(0.25 * hull.inner_radius, 1e-3 * farthest);
  double free = stride;
  for (; stuck(free); free += stride) {
    if (free > farthest) return kInfinity;
  }
  for (double back = stride / 2; back > tolerance; back /= 2) {
    if (!stuck(free - back)) free -= back;
  }
  return free;
}

void release(const Scene& scene, std::span<const BlockRelease> releases, const World& world,
             const Hulls& hulls, const Warn& warn, const std::function<void(const Block&)>& take) {
  const WorldView around = world.on_host();
  std::vector<Vec3> positions;
  positions.reserve(releases.size());
  // Blocks of different runs never meet, and each is the first of its own.
  const bool together = releases.empty() || releases.front().run == releases.back().run;
  std::string last_moved;
  for (const BlockRelease& given : releases) {
    Block block = make_block(static_cast<int>(positions.size()), given, scene, hulls, world);
    const Hull& hull = hulls[block.shape];
    const std::string name = given.key(together ? block.id : 0);
    if (given.is_placed && !given.is_fixed) seat_in_soil(block, hull, around.terrain);
    if (!given.is_fixed && (!given.is_placed || is_buried(block, around))) {
      const std::string key = given.kind == BlockKind::kDebris ? name : name + ".position";
      free_from_walls(block, hull, around, key);
      free_from_terrain(block, hull, around, key);
    }
    const double moved = norm(block.position - (given.position - world.origin()));
    if (moved > 10 * skin_of(hull) && (std::exchange(last_moved, name) != name || !together)) {
      warn(text(given.is_placed ? "a piece of " : "", name,
                " starts inside the ground or a wall, and was moved ", moved, " m to free it"));
    }
    positions.push_back(block.position);
    take(block);
  }
  if (together) warn_of_overlap(positions, releases, hulls, warn);
}

}  // namespace scree::dem

#include "scree/solver/terrain/world.hpp"

#include "scree/solver/terrain/barriers.hpp"

namespace scree {
namespace {

// MPM tiles can be numbered only so far from the origin. In a vast domain, the origin therefore
// moves by whole cells towards the points.
Vec3 near_first_fill(Vec3 corner, const Scene& scene) {
  constexpr double kStride = 1 << 17;  // cells
  if (scene.fills.empty()) return corner;
  const double stride = kStride * scene.grid.cell;
  const Vec3 way = each_max(scene.fills.front().box.low - corner, {}) / stride;
  const bool planar = scene.domain->plane_strain;
  return corner + stride * Vec3{floor(way.x), planar ? 0 : floor(way.y), floor(way.z)};
}

// The origin puts grid lines on the domain's lower faces, or else on those of the first fill.
Vec3 choose_origin(const Scene& scene) {
  if (scene.domain) {
    const Box& box = scene.domain->box;
    return near_first_fill(
        {box.low.x, scene.domain->plane_strain ? box.centre().y : box.low.y, box.low.z}, scene);
  }
  if (!scene.fills.empty()) return scene.fills.front().box.low;
  if (scene.has_grains()) return scene.granular.populations.front().box.low;
  if (scene.blocks.empty()) return {};
  // A multiple of 1024 m can be subtracted without rounding.
  const Vec3 kilometres = scene.blocks.front().position / 1024;
  return 1024 * Vec3{std::round(kilometres.x), std::round(kilometres.y), std::round(kilometres.z)};
}

void allow_for(const Ground& ground, WorldView& around) {
  if (ground.drag > 0) around.drag_reach = max(around.drag_reach, ground.drag_depth);
  if (ground.roughness == 0) return;
  around.tallest_bump = max(around.tallest_bump, ground.roughness);
  around.narrowest_bump = min(around.narrowest_bump, ground.roughness_length);
}

}  // namespace

World::World(const Scene& scene, const Communicator* ranks)
    : origin_(choose_origin(scene)),
      terrain_(scene, origin_, TerrainLevel::kTop, ranks),
      map_features_(scene, terrain_, origin_) {
  WorldView& around = view_;
  around.gravity = scene.run.gravity;
  for (const TerrainPiece& piece : scene.terrain) {
    allow_for(piece.ground, around);
    for (const Ground& ground : piece.grounds) allow_for(ground, around);
  }
  for (const Zone& zone : scene.zones) allow_for(zone.ground.value_or(Ground{}), around);
  around.extent = terrain_.bounds();
  if (!scene.mantle.empty()) {
    around.extent.include(
        substrate_.emplace(scene, origin_, TerrainLevel::kSubstrate, ranks).bounds());
    around.mantle_depth = scene.mantle.deepest;
  }
  if (!around.extent.empty()) {
    for (const Fill& fill : scene.fills) around.extent.include(fill.box.shifted(-origin_));
    for (const grains::Population& population : scene.granular.populations)
      around.extent.include(population.box.shifted(-origin_));
  }
  if (scene.domain) add_faces(*scene.domain);
  if (scene.has_points() || scene.has_grains()) add_barriers(scene, ranks);
}

void World::add_barriers(const Scene& scene, const Communicator* ranks) {
  const std::vector<TerrainPiece> barriers = barrier_pieces(scene, on_host(), origin_);
  const auto has_facets = [](const TerrainPiece& piece) { return piece.triangle_count() > 0; };
  if (std::ranges::any_of(barriers, has_facets))
    for_solids_.emplace(scene, origin_, TerrainLevel::kForSolids, ranks, barriers);
  if (scene.water() >= 0 && (has_facets(barriers.back()) ||
                             std::ranges::any_of(scene.terrain, &TerrainPiece::is_permeable)))
    for_water_.emplace(scene, origin_, TerrainLevel::kForWater, ranks, barriers);
}

// To all but waves in the points, an absorbing floor sticks and absorbing walls slip.
void World::add_faces(const Domain& domain) {
  WorldView& around = view_;
  const Box box = domain.box.shifted(-origin_);
  around.planar = domain.plane_strain;
  around.walls_stick = domain.walls == Wall::kStick;
  around.floor_sticks = domain.floor == Wall::kStick || domain.floor == Wall::kAbsorbing;
  Box& sides = domain.walls == Wall::kOpen ? around.open : around.closed;
  for (int axis = 0; axis < (around.planar ? 1 : 2); ++axis) {
    if (domain.repeats(axis)) continue;
    sides.low[axis] = box.low[axis];
    sides.high[axis] = box.high[axis];
  }
  (domain.floor == Wall::kOpen ? around.open : around.closed).low.z = box.low.z;
  around.has_walls = around.closed != kAllSpace;
}

WorldView World::view(Side side, TerrainLevel level) const {
  WorldView all = view_;
  all.terrain = terrain_.view(side);
  all.map_features = map_features_.view(side);
  if (substrate_ && level != TerrainLevel::kTop)
    all.mantle = std::exchange(all.terrain, substrate_->view(side)).mesh;
  if (for_solids_ && level == TerrainLevel::kForSolids) all.terrain = for_solids_->view(side);
  if (for_water_ && level == TerrainLevel::kForWater) all.terrain = for_water_->view(side);
  return all;
}

}  // namespace scree

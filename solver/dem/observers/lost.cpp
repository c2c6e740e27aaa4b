#include "scree/solver/dem/observers/lost.hpp"

#include <algorithm>

#include "scree/solver/terrain/gap_detection.hpp"

namespace scree::dem {
namespace {

// A block that has left the raster over its edge may roll back under that.
bool is_near_outside(const TerrainView& raster, const Box& extent, Vec3 ground, double radius) {
  constexpr double kRadii = 10;
  constexpr Vec2 kSides[] = {{1, 0}, {0, 1}, {-1, 0}, {0, -1}};
  return std::ranges::any_of(kSides, [&](Vec2 side) {
    const Vec3 place = ground + at_height(kRadii * radius * side, 0);
    return raster.raster.height_at(plan(place)) == -kInfinity &&
           !is_over_gap(raster, extent, place, {}, radius);
  });
}

// A raster has no overhangs, so all under it is solid. A mesh that fills one of its holes is
// ground, but not one that goes on far under its rim.
bool is_under_raster(const WorldView& world, Vec3 position, double radius) {
  const TerrainView raster{.raster = world.terrain.raster};
  if (raster.empty()) return false;
  const double level = raster.raster.height_at(plan(position));
  if (level > -kInfinity)
    return level > position.z + radius &&
           !is_near_outside(raster, world.extent, at_height(plan(position), level), radius);
  const SignedDistance rim = raster.signed_distance(position);
  if (rim.distance == kInfinity) return false;
  const Vec3 foot = position - rim.distance * rim.normal;
  const Vec3 under = foot + radius * unit(at_height(plan(foot - position), 0)) - Vec3{0, 0, radius};
  const FacetMesh& mesh = world.terrain.mesh;
  const bool is_on_floor = mesh.ground_below(position) < world.closed.low.z;
  return (is_on_floor || mesh.ground_below(under) > -kInfinity) &&
         is_over_gap(raster, world.extent, at_height(plan(position), foot.z), {}, radius);
}

bool is_wedged(const TerrainView& terrain, Vec3 position, double radius) {
  constexpr double kGround = 0.5;  // the least upward part of its normal
  bool found = false;
  terrain.mesh.search(
      position, square(radius), [](double, const BoundingDisc&) { return false; },
      [&](int f, const Triangle& facet) {
        const double above = facet.height(position);
        found = found || (terrain.sheet(f) != 0 && !terrain.pieces[terrain.piece(f)].is_built &&
                          facet.normal.z > kGround && above < 0 && above > -radius &&
                          !facet.misses(position, 0));
      });
  return found;
}

}  // namespace

bool lies_in_gap(const WorldView& world, Vec3 position, double radius) {
  if (world.terrain.empty()) return false;
  if (world.ground_below(position) == -kInfinity)
    return is_over_gap(world.terrain, world.extent, position, {}, radius);
  return is_under_raster(world, position, radius) || is_wedged(world.terrain, position, radius);
}

}  // namespace scree::dem

// Tells a gap inside the terrain, such as a hole or a slot between two pieces, from its outside.
#pragma once

#include "scree/solver/terrain/terrain_view.hpp"

namespace scree {

// Whether ground lies in this direction on the map, beyond the first stride and within `farthest`.
// Ground that hangs steeply over the point, as an overhang does, is not counted.
SCREE_FUNCTION bool has_ground_towards(const TerrainView& terrain, Vec3 point, Vec2 direction,
                                       double first_stride, double farthest) {
  constexpr double kGrowth = 1.02, kSteepest = 2;
  for (double way = first_stride; way < farthest; way *= kGrowth) {
    if (terrain.ground_below(point + at_height(way * direction, kSteepest * way)) > -kInfinity)
      return true;
  }
  return false;
}

// A body with no ground below it is over a gap if the terrain goes on ahead of it, or lies around
// it in over three quarters of all directions.
SCREE_OUTLINED bool is_over_gap(const TerrainView& terrain, const Box& extent, Vec3 point,
                                Vec3 velocity, double radius) {
  constexpr int kDirections = 16;
  const Vec2 heading = plan(velocity);
  const Vec3 top = point + Vec3{0, 0, 2 * radius};
  const double farthest = norm(plan(extent.size()));
  if (norm(heading) > 0.01 * norm(velocity) &&
      has_ground_towards(terrain, top, (1 / norm(heading)) * heading, 0.25 * radius, farthest))
    return true;
  int open = 0;
  for (int n = 0; n < kDirections && 4 * open < kDirections; ++n) {
    const double angle = 2 * kPi * (n + 0.5) / kDirections;
    open +=
        has_ground_towards(terrain, top, {cos(angle), sin(angle)}, 0.25 * radius, farthest) ? 0 : 1;
  }
  return 4 * open < kDirections;
}

}  // namespace scree

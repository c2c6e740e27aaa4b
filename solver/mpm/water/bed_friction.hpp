// What the terrain and the domain's faces do to the water's velocity at a node.
#pragma once

#include "scree/solver/mpm/water/fields.hpp"

namespace scree::water {

// Water does not pass into the boundary, but may leave it. Water that is pressed against the
// terrain stays on it, or errors in the direction of the flow would lift it off and make it swell.
// At a thin part or a sharp edge it may always leave.
SCREE_INLINE Vec3 held_by_boundary(const NodeState& fields, int node, bool is_pressed,
                                   Vec3 velocity) {
  constexpr double kHeldWithin = 0.499;  // cells
  if (fields.geometry(node).near_ground == 0) return velocity;
  for (int n = 0; fields.has_terrain() && n < fields.cuts(node).plane_count; ++n) {
    const NodePlane& plane = fields.cuts(node).planes[n];
    if (plane.height < kHeldWithin &&
        ((is_pressed && !fields.cuts(node).is_at_thin_part) || dot(velocity, plane.normal) < 0))
      velocity = across(velocity, plane.normal);
  }
  const Vec3 place = fields.place(node);
  const Box free = fields.boundary.world.closed.grown(-kHeldWithin * fields.cell());
  for (int axis = 0; axis < 3; ++axis) {
    if (place[axis] < free.low[axis]) velocity[axis] = max(velocity[axis], 0.0);
    if (place[axis] > free.high[axis]) velocity[axis] = min(velocity[axis], 0.0);
  }
  return velocity;
}

SCREE_INLINE bool has_rough_boundary(const NodeState& fields) {
  return fields.has_terrain() || fields.boundary.world.floor_sticks ||
         fields.boundary.world.walls_stick;
}

SCREE_INLINE bool is_near_rough_boundary(const NodeState& fields, int node) {
  return has_rough_boundary(fields) && fields.geometry(node).near_ground > 0;
}

// The nearest surface on which there is no slip: the terrain, or a face of the domain that sticks.
SCREE_FUNCTION NodePlane nearest_wall(const NodeState& fields, int node) {
  const WorldView& world = fields.boundary.world;
  NodePlane wall = fields.has_terrain() ? fields.cuts(node).planes[0] : NodePlane{};
  const Vec3 place = fields.place(node);
  for (int axis = 0; axis < 3; ++axis) {
    const double below = place[axis] - world.closed.low[axis],
                 above = world.closed.high[axis] - place[axis];
    if (!world.sticks(axis) || min(below, above) >= wall.height * fields.cell()) continue;
    wall = {{}, min(below, above) / fields.cell()};
    wall.normal[axis] = below < above ? 1 : -1;
  }
  return wall;
}

// The rate of shear at a wall is measured at nodes that are at least this many cells above it.
inline constexpr double kShearMeasuredFrom = 0.499;

// The no-slip condition at the true surface, by Nitsche's method. A node takes its share of the
// wall's viscous stress, and a penalty draws it to the linear profile that is zero on the wall.
// Both vanish with the viscosity, so a boundary layer that is far thinner than a cell does not
// brake the whole cell. `shear` is that profile's velocity one cell above the wall.
SCREE_INLINE Vec3 with_no_slip(const NodeState& fields, const NodePlane& wall, Vec3 shear,
                               Vec3 velocity) {
  constexpr double kPenalty = 8, kDeepest = -1;
  if (wall.height >= mpm::kSplineReach) return velocity;
  const double height = max(wall.height, double{kDeepest});
  const double area_per_room = spline(height) / mpm::share_above(height);
  const double rate = area_per_room * fields.water.viscosity * fields.dt /
                      (fields.water.density * square(fields.cell()));
  const Vec3 slip = across(velocity, wall.normal);
  if (wall.height >= kShearMeasuredFrom) return velocity - rate / (wall.height + rate) * slip;
  shear = across(shear, wall.normal);
  return velocity -
         rate / (1 + rate * kPenalty) * (shear + kPenalty * (slip - wall.height * shear));
}

SCREE_INLINE NodeBed bed_under(const NodeState& fields, int node) {
  // A floor that sticks is as smooth as glass, in s/m^(1/3).
  constexpr double kFloorManning = 0.01;
  const WorldView& world = fields.boundary.world;
  const NodeBed terrain = fields.has_terrain() ? fields.cuts(node).bed : NodeBed{};
  const double over_floor = (fields.place(node).z - world.closed.low.z) / fields.cell();
  if (terrain.plane.height <= (over_floor + 0.01) * terrain.plane.normal.z) return terrain;
  return {{{0, 0, 1}, over_floor}, world.floor_sticks ? kFloorManning : 0};
}

// The depth of the flow at a node in m, at right angles to its bed. It is the head of the pressure
// on the bed. A film that is too thin to have a pressure is measured by its mass.
SCREE_INLINE double flow_depth(const NodeState& fields, int node, const NodePlane& bed,
                               double pressure) {
  constexpr double kThickestFilm = 0.5, kLeastCosine = 0.2;
  const double weight = fields.water.density * norm(fields.boundary.world.gravity) *
                        max(bed.normal.z, double{kLeastCosine}) * fields.cell();
  const double film = fields.geometry(node).water / max(spline(bed.height), 1e-9);
  const double depth = max(bed.height + pressure / weight, min(film, double{kThickestFilm}));
  // Suction does not make the water shallower.
  const bool is_wet = fields.level_sets(node).kind() == NodeKind::kWet;
  return fields.cell() * max(depth, is_wet ? bed.height : 0);
}

// Manning's law, for a turbulent boundary layer that the grid cannot resolve. The bed's stress is
// spread over the flow's depth, as the eddies would spread it.
SCREE_INLINE Vec3 with_bed_friction(const NodeState& fields, int node, double pressure,
                                    Vec3 velocity) {
  const double gravity = norm(fields.boundary.world.gravity);
  const NodeBed bed = bed_under(fields, node);
  if (bed.manning == 0 || bed.plane.height == kInfinity || gravity == 0) return velocity;
  const Vec3 slip = across(velocity, bed.plane.normal);
  const double depth = flow_depth(fields, node, bed.plane, pressure);
  // The no-slip condition already gives the resistance of a laminar sheet. The rest is implicit.
  const double laminar = 3 * fields.water.viscosity / (fields.water.density * square(depth));
  const double turbulent = gravity * square(bed.manning) * norm(slip) / (depth * cbrt(depth));
  if (turbulent <= laminar) return velocity;
  const double kept = 2 / (1 + sqrt(1 + 4 * fields.dt * (turbulent - laminar)));
  return velocity - (1 - kept) * slip;
}

// `shear` is as for with_no_slip.
SCREE_INLINE Vec3 with_friction(const NodeState& fields, int node, Vec3 shear, double pressure,
                                Vec3 velocity) {
  if (!has_rough_boundary(fields)) return velocity;
  if (is_near_rough_boundary(fields, node))
    velocity = with_no_slip(fields, nearest_wall(fields, node), shear, velocity);
  return with_bed_friction(fields, node, pressure, velocity);
}

}  // namespace scree::water

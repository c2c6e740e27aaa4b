// What brakes a block besides its contacts: the soil in its scar, and the forest's canopy.
#pragma once

#include "scree/physics/contact/scar.hpp"
#include "scree/solver/dem/collision/terrain_contacts.hpp"
#include "scree/solver/dem/observers/observer.hpp"

namespace scree::dem {

// Returns true if an impact on this ground sinks the block. The terrain is then lower for it by the
// scar's depth, until it is clear of the true surface again (Lu et al. 2019).
SCREE_FUNCTION bool start_scar(Block& block, const Hull& hull, const Ground& ground, Vec3 normal) {
  constexpr double kShallowest = 0.01;  // of the inner radius
  if (ground.scar_strength <= 0 || block.is_sunk()) return false;
  const double depth = scar_depth(ground, block.mass, block.velocity.z);
  if (depth < kShallowest * hull.inner_radius) return false;
  block.scar_offset = depth * normal;
  return true;
}

// Onto ground that takes no scars, the block climbs a ramp. Returns the drag that pays for the
// climb.
SCREE_FUNCTION double climb_out(Block& block, Vec3 gravity, double substep) {
  constexpr double kRamp = 0.25;
  const double speed = norm(block.velocity), way = speed * substep;
  if (way < 1e-12 || norm_squared(block.scar_offset) == 0) return 0;
  const Vec3 rise = min(kRamp * way / norm(block.scar_offset), 1.0) * block.scar_offset;
  block.position += rise;
  block.scar_offset -= rise;
  return 2 * max(-dot(gravity, rise), 0.0) / (square(speed) * way);
}

// Ends the scar if the block has left it. Returns the soil's drag, in 1/m.
SCREE_OUTLINED double plough(Block& block, const PosedHull& posed, const WorldView& world,
                             double substep) {
  const Hull& hull = posed.hull;
  const SignedDistance surface = world.terrain.signed_distance_two_sided(block.position);
  const Vec3 up = surface.normal * posed.pose.rotation;
  const double clear = 2 * skin_of(hull) + world.tallest_bump;
  if (surface.distance + hull.lowest(up) > clear &&
      !comes_within(posed, world.terrain, skin_of(hull), clear)) {
    block.scar_offset = {};
    return 0;
  }
  const Ground& ground = world.terrain.ground_at(surface.piece, block.position);
  if (ground.scar_strength <= 0) return climb_out(block, world.gravity, substep);
  const double midway = surface.distance + 0.5 * substep * dot(block.velocity, surface.normal);
  const Vec3 heading = unit(block.velocity) * posed.pose.rotation;
  return scar_resistance(ground, buried_area(hull, up, midway, heading)) / block.mass;
}

// Returns the drag in 1/s. Where forests overlap, the densest holds.
SCREE_OUTLINED double canopy_drag(const Block& block, const WorldView& world) {
  double drag = 0, height = -kInfinity;
  world.map_features.forests.each_around(plan(block.position), [&](int forest) {
    if (height == -kInfinity) height = plumb_height(block, block.position, world);
    const Canopy& canopy = world.map_features.canopies[forest];
    if (height < canopy.height) drag = max(drag, canopy.drag);
  });
  return drag / block.mass;
}

// Returns the velocity after both kinds of drag have acted for a substep.
SCREE_INLINE Vec3 apply_soft_drag(Vec3 velocity, Block& block, const PosedHull& posed,
                                  const WorldView& world, double substep) {
  if (block.is_sunk() && !block.scar.is_open()) {
    const double drag = plough(block, posed, world, substep);
    velocity = velocity / (1 + 0.5 * drag * norm(velocity) * substep);
  }
  if (world.map_features.forests.empty()) return velocity;
  const double drag = canopy_drag(block, world);
  return drag > 0 ? exp(-drag * substep) * velocity : velocity;
}

// Notes an impulse that the ground gives without a contact. It counts at the nearest terrain.
SCREE_OUTLINED void note_ground_impulse(const BodyRef& body, const WorldView& world,
                                        const Wrench& impulse) {
  const Vec3 centre = body.block.position;
  if (world.terrain.empty()) {
    body.reactions->add(kStickWall, centre, impulse, centre);
    return;
  }
  const SignedDistance ground = world.terrain.signed_distance_two_sided(centre);
  body.reactions->add(ground.piece, centre - ground.distance * ground.normal, impulse, centre);
}

// Takes the velocities before and after all drag. The canopy's share of that is not the ground's.
SCREE_OUTLINED void note_drag(const BodyRef& body, const WorldView& world, Vec3 before, Vec3 after,
                              double substep) {
  const double canopy = world.map_features.forests.empty() ? 0 : canopy_drag(body.block, world);
  const Vec3 change = exp(canopy * substep) * after - before;
  if (norm(change) > 1e-12 * norm(before))
    note_ground_impulse(body, world, {body.block.mass * change, {}});
}

}  // namespace scree::dem

// The checks on every block at the end of a step: whether it rests, and whether it has left.
#pragma once

#include "scree/solver/dem/observers/observer.hpp"

namespace scree::dem {

// Notes where the block first has no ground below it, and whether the terrain has a gap there.
SCREE_OUTLINED void probe_ground(const BodyRef& body, const WorldView& world) {
  const Block& block = body.block;
  Track& track = body.track;
  track.probed_at = block.position;
  if (plumb_height(block, block.position, world) < kInfinity) {
    track.is_adrift = track.is_over_gap = false;
  } else if (!track.is_adrift) {
    track.is_adrift = true;
    track.adrift_at = block.position;
    track.is_over_gap = is_over_gap(world.terrain, world.extent, block.position + block.scar_offset,
                                    block.velocity, body.hull.outer_radius);
  }
}

SCREE_OUTLINED bool has_fallen_through(const BodyRef& body, const WorldView& world) {
  probe_ground(body, world);
  return body.track.is_adrift &&
         world.terrain.signed_distance_two_sided(body.block.position + body.block.scar_offset)
                 .distance < -body.hull.outer_radius;
}

// A block leaves for good through an open face, past the terrain's edge, or through a hole in it.
SCREE_INLINE bool has_exited(const BodyRef& body, const WorldView& world) {
  const Block& block = body.block;
  if (!world.open.contains(block.position)) return true;
  if (world.exit_height() == -kInfinity) return false;
  const Box reach = world.extent.grown(body.hull.outer_radius);
  if (block.position.z + block.scar_offset.z < reach.low.z) return true;
  for (int axis = 0; axis < 2; ++axis) {
    const double beyond =
        block.position[axis] - clamp(block.position[axis], reach.low[axis], reach.high[axis]);
    if (beyond * block.velocity[axis] > 0 && beyond * world.gravity[axis] >= 0) return true;
  }
  return norm_squared(block.position - body.track.probed_at) > square(2 * body.hull.outer_radius) &&
         has_fallen_through(body, world);
}

// Returns false if the block's motion is no longer finite.
SCREE_INLINE bool end_step(const BodyRef& body, const WorldView& world, double dt) {
  Block& block = body.block;
  const bool is_slow =
      norm_squared(block.velocity) < square(kRestSpeed) && block.top_speed(body.hull) < kRestSpeed;
  block.load = {};
  block.rest_time = is_slow ? block.rest_time + dt : 0;
  const bool may_rock =
      norm_squared(block.velocity) < square(kRockingSpeed) && !body.hull.is_sphere();
  block.rocking_time = may_rock ? block.rocking_time + dt : 0;
  if (block.scar.is_seated() && !block.is_rocking() &&
      block.top_speed(body.hull) >= Scar::kUnseatingSpeed)
    block.scar.slow_time = 0;
  block.exited = has_exited(body, world);
  if (block.exited) probe_ground(body, world);
  // A spin that is not finite has turned the block, and so shows in its orientation.
  return norm_squared(block.velocity) + block.orientation.w < kInfinity;
}

}  // namespace scree::dem

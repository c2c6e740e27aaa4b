// What is asked of every block at the end of a step.
#pragma once

#include "scree/solver/dem/observers/observer.hpp"

namespace scree::dem {

// Notes where the block leaves the ground behind, and whether the terrain has a gap there.
SCREE_OUTLINED void look_down(Block& block, const Hull& hull, const WorldView& around) {
  block.sounded_at = block.position;
  if (plumb_height(block, block.position, around) < kInfinity) {
    block.is_adrift = block.is_over_gap = false;
  } else if (!block.is_adrift) {
    block.is_adrift = true;
    block.adrift_at = block.position;
    block.is_over_gap = is_over_gap(around.terrain, around.extent, block.position + block.sink,
                                    block.velocity, hull.outer_radius);
  }
}

SCREE_OUTLINED bool has_fallen_through(Block& block, const Hull& hull, const WorldView& around) {
  look_down(block, hull, around);
  return block.is_adrift &&
         around.terrain.signed_distance_two_sided(block.position + block.sink).distance <
             -hull.outer_radius;
}

// Has it left for good: through an open face, past the terrain's edge, or through a hole in it?
SCREE_INLINE bool has_exited(Block& block, const Hull& hull, const WorldView& around) {
  if (!around.open.contains(block.position)) return true;
  if (around.exit_height() == -kInfinity) return false;
  const Box reach = around.extent.grown(hull.outer_radius);
  if (block.position.z + block.sink.z < reach.low.z) return true;
  for (int axis = 0; axis < 2; ++axis) {
    const double beyond =
        block.position[axis] - clamp(block.position[axis], reach.low[axis], reach.high[axis]);
    if (beyond * block.velocity[axis] > 0 && beyond * around.gravity[axis] >= 0) return true;
  }
  return norm_squared(block.position - block.sounded_at) > square(2 * hull.outer_radius) &&
         has_fallen_through(block, hull, around);
}

// Returns false if its motion is no longer finite.
SCREE_INLINE bool end_step(Block& block, const Hull& hull, const WorldView& around, double dt) {
  const bool calm =
      norm_squared(block.velocity) < square(kRestSpeed) && block.top_speed(hull) < kRestSpeed;
  block.load = {};
  block.calm = calm ? block.calm + dt : 0;
  block.exited = has_exited(block, hull, around);
  if (block.exited) look_down(block, hull, around);
  // Whatever the spin is, it has turned the block and so shows in the orientation.
  return norm_squared(block.velocity) + block.orientation.w < kInfinity;
}

}  // namespace scree::dem

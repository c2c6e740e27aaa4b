// Touches between a block and the stems that still stand in its way.
#pragma once

#include "scree/solver/dem/blocks/witness.hpp"

namespace scree::rigid {

// Calls emit(Touch, StandingStem).
template <class Emit>
SCREE_INLINE void touch_stems(const Solid& solid, const Block& block, const Cover& cover,
                              double margin, const Emit& emit) {
  cover.stand.each_near(
      solid.pose.position, solid.hull.outer_radius + margin, [&](const StandingStem& tree) {
        if (capacity_left(block, cover, tree.id, tree.stem.capacity) <= 0) return;
        bool is_swallowed = false;
        solid.each_part([&](const Solid& part) {
          is_swallowed = is_swallowed || has_swallowed(part, tree.stem);
        });
        if (is_swallowed) return;
        solid.each_part([&](const Solid& part) {
          find_stem_touches(part, tree.stem, margin, [&](Touch touch) { emit(touch, tree); });
        });
      });
}

}  // namespace scree::rigid

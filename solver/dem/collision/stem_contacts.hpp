// Touches between a block and the stems that still stand in its way.
#pragma once

#include "scree/solver/dem/observers/observer.hpp"

namespace scree::dem {

// Calls emit(Touch, StandingStem).
template <class Emit>
SCREE_INLINE void collide_stems(const PosedHull& solid, const Block& block,
                                const MapFeaturesView& map_features, double margin,
                                const Emit& emit) {
  map_features.stem_grid.each_near(
      solid.pose.position, solid.hull.outer_radius + margin, [&](const StandingStem& tree) {
        if (capacity_left(block, map_features, tree.id, tree.stem.capacity) <= 0) return;
        bool is_swallowed = false;
        solid.each_part([&](const PosedHull& part) {
          is_swallowed = is_swallowed || has_swallowed(part, tree.stem);
        });
        if (is_swallowed) return;
        solid.each_part([&](const PosedHull& part) {
          collide_stem(part, tree.stem, margin, [&](ContactPoint touch) { emit(touch, tree); });
        });
      });
}

}  // namespace scree::dem

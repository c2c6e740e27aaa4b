// A crowd's broad phase, which finds the blocks whose bounding spheres overlap.
#pragma once

#include "scree/solver/dem/crowd/crowd_view.hpp"
#include "scree/solver/geometry/dynamic_bvh.hpp"

namespace scree::dem::crowd {

// Gives each listed block a manifold with each larger neighbour, and passes its wake level on to
// all neighbours. If the pool of manifolds runs out, it must be called again with a larger one.
void broad_phase(const Space& space, const CrowdView& view, const Array<int>& list,
                 const DynamicBvhView& own, const DynamicBvhView& ghosts);

// A small island may have so many blocks, or more if their masses differ by over that ratio.
inline constexpr int kMaxInFlight = 4;
inline constexpr double kStiffMassRatio = 20;

// Finds and marks the islands of up to `max_members` blocks that are stepped with continuous
// collision detection, exactly as if there were no crowd.
void find_small_islands(const Space& space, const CrowdView& view, const Array<int>& list,
                        int max_members, Collection<SmallIsland>& islands);

SCREE_INLINE int part_count(const Hull& hull) { return max(hull.part_count, 1); }
SCREE_INLINE const Hull& part_of(const Hull& hull, int part) {
  const Hull* parts = hull.part_count == 0 ? &hull : hull.parts;
  return parts[part];
}

}  // namespace scree::dem::crowd

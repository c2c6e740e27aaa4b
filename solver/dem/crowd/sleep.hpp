// Wakes the blocks of a crowd, and lets them sleep. A block's wake level falls by one in each step
// unless its own motion or a neighbour holds it up, so only heaps that are wholly at rest sleep.
#pragma once

#include "scree/solver/dem/crowd/crowd_view.hpp"

namespace scree::dem::crowd {

// A fast block wakes a whole heap, which must share its momentum. A slow one wakes its
// surroundings.
inline constexpr int kSlowLevel = 4, kFastLevel = 32;

// Raises the level of each own block that moves or has a load. This also catches the host's
// changes.
void wake_moving_blocks(const Space& space, const CrowdView& view, bool may_sleep);

// Lists the own blocks that are awake, and then the ghosts up to `body_count`.
void list_awake(const Space& space, const CrowdView& view, int body_count, Collection<int>& list);

// Raises the levels to what the neighbours have passed on, and lists the own blocks that rose.
void wake_neighbours(const Space& space, const CrowdView& view, int body_count,
                     Collection<int>& risen);

// Sets the levels for the next step. Returns the number of blocks that remain in motion.
std::int64_t update_wake_levels(const Space& space, const CrowdView& view, const Array<int>& list,
                                bool may_sleep);

struct BlockCounts {
  double present = 0, restless = 0;
};
BlockCounts count_blocks(const Space& space, const CrowdView& view);

}  // namespace scree::dem::crowd

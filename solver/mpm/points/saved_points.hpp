// The points in a checkpoint: a table of batches, and a table for each field in their order.
#pragma once

#include "scree/solver/core/saved_state.hpp"
#include "scree/solver/mpm/points/points.hpp"

namespace scree::mpm {

void save_points(const Space& space, const Points& points, const Partition& partition,
                 Snapshot& snapshot);

// Collective. On as many ranks as saved them, each point returns to its rank and its lane.
Points restore_points(const Space& space, const SavedState& saved, Partition& partition,
                      const Communicator& ranks);

}  // namespace scree::mpm

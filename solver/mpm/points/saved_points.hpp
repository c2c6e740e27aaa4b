// The points in a checkpoint. One table lists the batches. In their order, each common field has a
// table with a row for every point, and each state variable has one for the points of its material.
#pragma once

#include "scree/solver/core/saved_state.hpp"
#include "scree/solver/mpm/points/points.hpp"

namespace scree::mpm {

void save_points(const Space& space, const Points& points, const Partition& partition,
                 Snapshot& snapshot);

// Collective. On as many ranks as saved them, each point returns to its rank and its lane.
void restore_points(const Space& space, const SavedState& saved, Points& points,
                    Partition& partition, const Communicator& ranks);

}  // namespace scree::mpm

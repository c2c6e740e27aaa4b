// Averages the points onto the grid, to be looked at.
#pragma once

#include "scree/solver/core/records.hpp"
#include "scree/solver/mpm/grid/grid.hpp"

namespace scree::mpm {

// Collective. The nodes that have mass, each on one rank only, about the local origin. The nodes
// that the steps use are left as they are.
std::vector<NodeRecord> sample_nodes(const Space& space, const Points& points, Grid& grid);

}  // namespace scree::mpm

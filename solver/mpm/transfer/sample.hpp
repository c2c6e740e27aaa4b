// Averages the points onto the grid, to be looked at.
#pragma once

#include "scree/solver/core/records.hpp"
#include "scree/solver/mpm/grid/grid.hpp"
#include "scree/solver/mpm/points/laws.hpp"

namespace scree::mpm {

// Collective. The nodes that have mass, each on one rank only, about the local origin. The nodes
// that the steps use are left as they are.
std::vector<NodeRecord> sample_nodes(const Space& space, const Points& points, Grid& grid,
                                     std::span<const BulkProperties> bulks, double cell_volume);

}  // namespace scree::mpm

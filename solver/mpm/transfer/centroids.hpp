// Where the material that a node stands for really is.
#pragma once

#include "scree/solver/mpm/grid/grid.hpp"

namespace scree::mpm {

// Collective, and for the middle of a step. Each node that is marked in `wanted` gets its mass, and
// that times the way to its centre in cells. All holders of a tile must mark it alike.
Array<Quad> find_centroids(const Space& space, const Points& points, Grid& grid,
                           const Array<NodeMarks>& wanted);

}  // namespace scree::mpm

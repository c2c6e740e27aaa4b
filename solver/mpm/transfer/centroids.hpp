// Finds the centroid of the material that each node stands for. The coupling takes its contact
// normals from there.
#pragma once

#include "scree/solver/mpm/grid/grid.hpp"

namespace scree::mpm {

// Collective, and only for the middle of a step. Each node that is marked in `wanted` gets its
// mass, and that times the offset to its centroid in cells. All ranks that hold a tile must mark it
// alike.
Array<Vec4> find_centroids(const Space& space, const Points& points, Grid& grid,
                           const Array<NodeMarks>& wanted);

}  // namespace scree::mpm

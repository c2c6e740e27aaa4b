// Averages the points onto the grid for output.
#pragma once

#include "scree/solver/core/records.hpp"
#include "scree/solver/mpm/grid/grid.hpp"

namespace scree::mpm {

// The points around a node of the grid, averaged by mass.
struct NodeRecord {
  Vec3 position;
  double density = 0;  // over the node's whole cell, so it falls off across a surface
  Vec3 velocity;
  double pressure = 0;
};

// Collective. Returns the nodes that have mass, each on one rank only, about the local origin. It
// does not disturb the nodes that the steps use.
std::vector<NodeRecord> sample_nodes(const Space& space, const Points& points, Grid& grid);

}  // namespace scree::mpm

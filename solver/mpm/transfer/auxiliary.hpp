// The transfers besides G2P2G. Each is explained in its own source file.
#pragma once

#include "scree/solver/mpm/grid/grid.hpp"

namespace scree::mpm {

// Finds the centroid of the material that each node stands for. The coupling takes its contact
// normals from there. Collective, and only for the middle of a step. Each node that is marked in
// `wanted` gets its mass, and that times the offset to its centroid in cells. All ranks that hold a
// tile must mark it alike.
Array<Vec4> find_centroids(const Space& space, const Points& points, Grid& grid,
                           const Array<NodeMarks>& wanted);

// The same for each body, on its own tiles, but with the volume in cells in place of the mass.
Array<Vec4> find_body_moments(const Space& space, const Points& points, Grid& grid);

// What the solids offer a body that is too small for the grid. Collective, and only for the middle
// of a step. Each node of the marked tiles gets their volume in m3 as its x, that times their shear
// strength in Pa as its y, and their mass.
Array<Vec4> find_strengths(const Space& space, const Points& points, Grid& grid, const int* wanted);

// The interval of the volume correction, in reference steps. The points of a pile that lands hardly
// move in that time.
inline constexpr double kCorrectVolumesEvery = 16;

// Corrects the volume by which each point has opened. Of those that have flowed over the interval
// in s, it smooths the pressure and evens out the packing. Collective, and only between a G2P and
// the next P2G. If any points sleep, `wanted` marks the tiles that the others reach.
void correct_volumes(const Space& space, const Points& points, Grid& grid, const int* wanted,
                     double interval);

// The points around a node of the grid, averaged by mass.
struct NodeRecord {
  Vec3 position;
  double density = 0;  // over the node's whole cell, so it falls off across a surface
  Vec3 velocity;
  double pressure = 0;
};

// Collective. Returns the nodes that have mass, each on one rank only, shifted by `origin`. It
// does not disturb the nodes that the steps use.
std::vector<NodeRecord> sample_nodes(const Space& space, const Points& points, Grid& grid,
                                     Vec3 origin);

}  // namespace scree::mpm

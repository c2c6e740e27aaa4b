// How the terrain cuts the cell around each node. This is worked out once for each tile.
#pragma once

#include "scree/solver/mpm/grid/grid.hpp"

namespace scree::water {

// A plane, as a node sees it.
struct NodePlane {
  Vec3 normal;
  double height = kInfinity;  // cells, of the node above it
};

// The ground under a node, and its resistance to flow.
struct NodeBed {
  NodePlane plane;
  double manning = 0;  // s/m^(1/3)
};

struct TerrainCut {
  static constexpr int kMostPlanes = 3;

  double distance = kInfinity;  // cells
  // The air around the node is in front of all of these. There are several in a concave corner.
  NodePlane planes[kMostPlanes];
  int plane_count = 0;
  // The node's own place, or the place in the air for which it stands if it is next to the ground
  // or in it. This decides to which side of a thin wall the node belongs.
  Vec3 anchor;
  bool is_at_thin_part = false;
  int severed = 0;  // a bit for each upward edge that passes through a thin part
  NodeBed bed;
};

class TerrainCuts {
 public:
  // Call this once after each rebuild of the grid. Without terrain, the result is empty.
  Array<TerrainCut> rebuild(const Space& space, const mpm::Grid& grid, const WorldView& world);

 private:
  Array<TerrainCut> cuts_, spare_;
};

}  // namespace scree::water

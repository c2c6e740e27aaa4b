// Faces of the domain that let waves out: the dashpots of Lysmer and Kuhlemeyer (1969).
//
// A node at such a face keeps the support that held it at the start, and takes a stress of the
// soil's impedance times its velocity. In the frame of shaking ground, that makes the floor a
// compliant base whose record is the motion of an outcrop. A soft spring stands beside each
// dashpot, since a load that is added later would otherwise sink for ever.
#pragma once

#include "scree/solver/mpm/grid/grid.hpp"

namespace scree::mpm {

struct NodeDashpot {
  Vec3 support;  // m/s2
  Vec3 rate;     // 1/s along each axis; 0 where the node had no soil at the start
};

struct TileDashpots {
  double tile[3];
  NodeDashpot of[kTileNodes];
};

// Every call is collective.
class AbsorbingFaces {
 public:
  AbsorbingFaces(const Space& space, const Domain& domain, const Communicator& ranks)
      : space_(space), domain_(domain), ranks_(ranks) {}

  // Once, while the faces still hold the soil. `reactions` are the changes that they have made to
  // the nodes' velocities in a step.
  void fit(const Points& points, Grid& grid, const Array<Vec3>& reactions, double dt);
  // Acts on the grid's momenta. Returns the force in N that each node puts on the faces.
  Array<Vec3> apply(const Grid& grid, double dt);
  // Every rank has all the dashpots, but steps only those on its grid. Call this before that
  // changes.
  void share(const Grid& grid);

  void save(const Grid& grid, Snapshot& snapshot);
  void restore(const SavedState& saved, Grid& grid);

 private:
  void adopt(std::vector<TileDashpots> all, Grid& grid);

  Space space_;
  Domain domain_;
  const Communicator& ranks_;
  double relaxation_time_ = kInfinity;  // s: a dashpot's coefficient over its spring's stiffness
  DualArray<TileKey> keys_;             // ascending
  DualArray<TileDashpots> dashpots_;
  Array<Vec3> forces_;
};

}  // namespace scree::mpm

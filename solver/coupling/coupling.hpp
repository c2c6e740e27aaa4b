// Two-way contact between blocks (DEM) and the grid's nodes inside them (MPM).
//
// Each node that approaches its block takes an impulse within Coulomb's cone, and the block takes
// the opposite at the same place. The impulses depend on the block's velocity, so Newton's method
// finds both together. With the block's old velocity, the step would be unstable once the nodes
// outweigh the block.
#pragma once

#include "scree/solver/coupling/newton.hpp"
#include "scree/solver/dem/blocks/blocks.hpp"
#include "scree/solver/mpm/continuum.hpp"

namespace scree::coupling {

// A block that is near the grid on some rank.
struct CoupledBlock {
  int id;
  const Hull* hull;  // on the device
  Pose pose;
  double friction;
  dem::Twist motion;
  bool has_converged = false;
};

struct NodeContact {
  int node;  // in its tile
  Vec3 arm, normal;
  double distance;     // cells outside the block
  double allowed = 0;  // m/s: how fast it may approach the block
};

// A coupled block, and a tile that it may reach into.
struct Overlap {
  int coupled_block, tile;
  bool counted;  // every copy of a shared tile is pushed, but only one pushes back
  int next;      // in the ring of those that have the same tile
};

struct TileContacts {
  int count;
  NodeContact of[mpm::kTileNodes];
};

struct GridContacts;

class Coupling {
 public:
  Coupling(const Space& space, const Communicator& ranks) : space_(space), ranks_(ranks) {}

  // Collective. Returns the speed of the fastest block that can reach the grid within `time`, if
  // any can.
  std::optional<double> fastest_near(const mpm::Grid& grid, const dem::Blocks& blocks, double time);

  // Collective. Changes the grid's velocities, and sets the loads of the blocks last found near it.
  void exchange_momentum(mpm::Continuum& points, dem::Blocks& blocks, double dt);

  // The blocks as the water sees them, with whatever load they have so far.
  static std::vector<water::ImmersedBody> bodies(const dem::Blocks& blocks, Vec3 gravity,
                                                 double dt);

 private:
  void choose_blocks(const mpm::Grid& grid, const dem::Blocks& blocks, double dt);
  void add_overlap(int tile, bool is_counted);
  void sum_responses(const GridContacts& contacts);

  Space space_;
  const Communicator& ranks_;
  std::vector<double> near_;  // for each block: positive if it is near the grid on any rank
  DualArray<CoupledBlock> coupled_;
  std::vector<NewtonSolver> solvers_;
  DualArray<Overlap> overlaps_;
  Array<TileContacts> held_;
  std::vector<int> first_in_tile_;
  Array<mpm::NodeMarks> touched_;
  DualArray<GridResponse> responses_;
  std::vector<GridResponse> totals_;  // of the blocks that have not converged
};

}  // namespace scree::coupling

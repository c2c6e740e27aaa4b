// Two-way contact between blocks (DEM) and the grid's nodes inside them (MPM).
//
// Each node that approaches its block takes an impulse within Coulomb's cone, and the block takes
// the opposite at the same place. The impulses depend on the block's velocity, so Newton's method
// finds both together. With the block's old velocity, the step would be unstable once the nodes
// outweigh the block. All of it runs in kernels, on the block's owner. Only the ranks that
// hold a block send that their sums over its nodes.
#pragma once

#include "scree/solver/coupling/held_blocks.hpp"
#include "scree/solver/coupling/newton.hpp"
#include "scree/solver/coupling/subgrid.hpp"

namespace scree::coupling {

struct NodeContact {
  int node;  // in its tile
  Vec3 arm, normal;
  double distance;     // cells outside the block
  double allowed = 0;  // m/s: how fast it may approach the block
};

struct TileContacts {
  int count;
  NodeContact of[mpm::kTileNodes];
};

// Every call is collective. A step makes them in this order.
class Coupling {
 public:
  Coupling(const Space& space, const Communicator& ranks, dem::Blocks& blocks, bool may_be_small)
      : space_(space),
        ranks_(ranks),
        blocks_(blocks),
        may_be_small_(may_be_small),
        held_(space, ranks) {}

  // Returns the speed of the fastest block that can reach the grid within `time`, if any can.
  std::optional<double> fastest_near(const mpm::Grid& grid, double time);
  // Returns the blocks as the water sees them, or none if there is no water.
  water::ImmersedBodies begin_step(const mpm::Continuum& points, Vec3 gravity, double dt);
  // Changes the solids' velocities on the grid, and finds the loads on the blocks.
  void exchange_momentum(mpm::Continuum& points, double dt);
  // Before and after the pressure solve: the same for the blocks that are too small for the grid.
  void find_small_blocks(mpm::Continuum& points, double dt);
  void drag_small_blocks(mpm::Continuum& points, double dt);
  // Hands the loads of the solids and of the water to the blocks.
  // If they subcycle, the loads are kept instead, for load_blocks() to add in each substep.
  void end_step(bool has_substeps);
  void load_blocks() { blocks_.add_loads(lasting_loads_); }

 private:
  Space space_;
  const Communicator& ranks_;
  dem::Blocks& blocks_;
  bool may_be_small_;  // whether any block is too small for the grid, or can break
  HeldBlocks held_;
  bool is_near_ = false, is_coupled_ = false;  // in this step, on any rank
  bool has_water_ = false;
  std::vector<dem::AddedLoad> lasting_loads_;

  // The first two have an item for each held block. The others are buffers, which may be longer.
  Array<CoupledBlock> coupled_;
  Array<water::ImmersedBody> immersed_;
  Array<water::ImmersedBody> immersed_buffer_;
  Array<dem::Wrench> loads_;
  Array<NewtonSolver> solvers_;
  Array<GridResponse> responses_, parts_;  // of each block, and of each overlap
  mpm::TileOverlaps overlaps_;
  Array<TileContacts> contacts_;
  Array<mpm::NodeMarks> touched_;
  SubgridCoupling subgrid_;
  Array<SubgridBody> small_;
};

}  // namespace scree::coupling

// The blocks that can reach a rank's part of the grid: its own, and ghosts of other ranks'.
//
// The ghosts are listed with a skin, as in a Verlet list. The list holds until the grid is rebuilt,
// or a block has used up that skin or has changed its rank.
#pragma once

#include "scree/solver/dem/blocks/blocks.hpp"
#include "scree/solver/dem/bodies/block_halo.hpp"
#include "scree/solver/mpm/grid/grid.hpp"

namespace scree::coupling {

// A block needs a layer of nodes on each side of its middle, or material seeps through it. A
// thinner one is left to the laws of drag.
SCREE_INLINE bool is_resolved(double thickness, double cell) {
  return thickness >= 2 * cell * (1 - 1e-6);
}

// A block, as the grid sees it for a step.
struct CoupledBlock {
  int id, shape;
  const Hull* hull;  // on the device
  Pose pose;         // in the middle of the step
  double friction, mass, volume;
  Mat3 inverse_inertia;
  Vec3 velocity;      // at the start of the step
  dem::Twist motion;  // at its end
  bool is_fixed, is_gone;
  bool is_felt;  // by the solids, which it is not while it rests on points that sleep
  bool has_converged = false;
};

// Every call that is not const is collective.
class HeldBlocks {
 public:
  HeldBlocks(const Space& space, const Communicator& ranks)
      : space_(space), ranks_(ranks), halo_(ranks) {}

  // Begins a step. Returns the speed of the fastest block that can reach the solids' grid within
  // `time`, if any can.
  std::optional<double> fastest_near(const mpm::Grid& grid, dem::Blocks& blocks, double time);
  // Returns the blocks with the motion that they would have without the grid.
  Array<CoupledBlock> fetch(dem::Blocks& blocks, Vec3 gravity, double dt);

  int own_count() const { return own_count_; }
  // On the device. It is null if the indices are the ids.
  const int* index_of_id() const { return ranks_.size() > 1 ? indices_.data() : nullptr; }
  dem::BlockHalo& halo() { return halo_; }

  // These are public because nvcc allows no kernel in a private function.
  struct Travel {
    Vec3 centre;
    double radius;  // within which it stays
    double speed;   // negative if the solids do not feel it
  };
  struct Listed {
    Box extent;
    int id;
  };
  bool is_list_valid(const dem::OwnedBlocks& own, double time, double cell) const;
  void list(const mpm::Grid& grid, const dem::OwnedBlocks& own, double time);

 private:
  int count() const { return own_count_ + halo_.ghost_count(); }

  Space space_;
  const Communicator& ranks_;
  dem::BlockHalo halo_;
  int own_count_ = 0;
  std::int64_t grid_version_ = -1;  // of the list
  DualArray<Listed> listed_;
  Array<Travel> travels_;
  Array<CoupledBlock> coupled_;
  Array<int> indices_;
};

}  // namespace scree::coupling

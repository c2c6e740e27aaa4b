// The copies that a rank holds of other ranks' blocks near its own, and how it solves with them.
//
// Each rank solves its own constraints. A block that several ranks push has its mass split among
// them, and the mean of their velocities then keeps momentum (Tonge, Benevolenski and Voroshilov
// 2012).
#pragma once

#include "scree/solver/dem/bodies/block_halo.hpp"
#include "scree/solver/dem/crowd/constraints.hpp"

namespace scree::dem::crowd {

// Every call but count() is collective, and does nothing on a single rank.
class Ghosts {
 public:
  explicit Ghosts(const Communicator& ranks) : ranks_(ranks), halo_(ranks) {}

  int count() const { return halo_.ghost_count(); }

  // Chooses this step's ghosts from the spheres and wake levels of the rank's own blocks.
  void find(std::span<const BoundingSphere> spheres, std::span<const int> wake_levels);
  // Once there is room for them: fetches their blocks and wake levels.
  void fetch(const Space& space, const CrowdView& view);

  // Gives every holder of a block the highest level that any has passed on to it.
  void share_incoming_levels(const Space& space, const CrowdView& view);
  // Gives the ghosts their owners' velocities.
  void update_velocities(const Space& space, const CrowdView& view);

  void split_masses(const Space& space, const CrowdView& view, const Constraints& constraints);
  void average(const Space& space, const CrowdView& view);

  struct Split {
    int index, copies;
  };

 private:
  const Communicator& ranks_;
  BlockHalo halo_;
  std::vector<Box> extents_, reaches_;
  std::vector<int> ids_;
  DualArray<char> is_pushed_;  // by this rank's constraints
  DualArray<Split> splits_;
  HaloExchange among_holders_, from_pushers_;
};

}  // namespace scree::dem::crowd

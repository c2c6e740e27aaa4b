// What each fence and stem has absorbed from all the blocks of a run.
//
// Kernels only read it, and note what they would add. After the step every rank adds those in the
// order of their times, so that the result depends on neither threads nor ranks. A block that a
// net covers waits at it until then, and is held or let through by what the earlier ones have left.
#pragma once

#include "scree/solver/dem/observers/block_set.hpp"
#include "scree/solver/parallel/communicator.hpp"

namespace scree::dem {

class Wear {
 public:
  // The set outlives it, and its kernels read the wear from now on.
  Wear(BlockSet& set, const Scene& scene);

  // Takes the loads out of the set's events from `first_event` on, and returns whether there were
  // any. It is collective over the ranks among which the blocks are divided.
  bool add_loads(std::size_t first_event, const Communicator& ranks);

  void save(Snapshot& snapshot) const;
  void restore(const SavedState& saved);

 private:
  void meet_net(const Event& load);
  void wake_blocks_near(Vec3 broken_stem) const;
  void publish();

  BlockSet& set_;
  std::vector<double> capacities_;  // J, as MapFeatures numbers them
  DualArray<double> absorbed_;      // likewise; empty until the first load
};

}  // namespace scree::dem

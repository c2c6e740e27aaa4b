// Which rank should own the blocks at each place.
//
// Ranks wait for each other in every phase of a step, so both the work for bodies and that for
// contacts should be even. In a flow those lie apart, with the front in flight and the rear dense.
// The ranks therefore take boxes, or slabs across an axis if that is faster.
#pragma once

#include "scree/physics/vector.hpp"
#include "scree/solver/core/saved_state.hpp"
#include "scree/solver/parallel/partition.hpp"

namespace scree::dem::crowd {

// The work for one block, in whole numbers.
struct Workload {
  Vec3 position;
  double body, contacts;
};

class Decomposition {
 public:
  // `block_size` is the blocks' mean size in m. Among points they must take boxes, as the points
  // do, or each rank would hold blocks of many others.
  Decomposition(const Communicator& ranks, double block_size, bool needs_boxes)
      : ranks_(ranks), block_size_(block_size), needs_boxes_(needs_boxes), partition_(ranks) {}

  int owner(Vec3 position) const { return partition_.owner(cell(position)); }

  // Both are collective. The first compares the layouts, and the second only moves the cuts.
  void divide(std::span<const Workload> blocks);
  void rebalance(std::span<const Workload> blocks) { partition_.rebalance(weights(blocks)); }

  static constexpr const char* kSavedCuts = "crowd/bisections";
  void save(Snapshot& snapshot) const;
  void restore(const SavedState& saved);

 private:
  static constexpr int kBoxes = 3;  // The layouts before it are slabs across the axes.

  Cell cell(Vec3 position) const;
  std::vector<WeightedCell> weights(std::span<const Workload> blocks) const;
  double step_cost(std::span<const Workload> blocks) const;

  const Communicator& ranks_;
  double block_size_;
  bool needs_boxes_;
  int layout_ = kBoxes;
  Partition partition_;
};

}  // namespace scree::dem::crowd

#include "scree/solver/dem/crowd/decomposition.hpp"

#include <algorithm>

namespace scree::dem::crowd {

Cell Decomposition::cell(Vec3 position) const {
  constexpr double kSlicesOfBlock = 8;
  if (layout_ == kBoxes) return cell_at(position, block_size_);
  return cell_at({position[layout_], 0, 0}, block_size_ / kSlicesOfBlock);
}

std::vector<WeightedCell> Decomposition::weights(std::span<const Workload> blocks) const {
  std::vector<WeightedCell> all;
  all.reserve(blocks.size());
  for (const Workload& block : blocks)
    all.push_back({cell(block.position), block.body + block.contacts});
  return all;
}

// The sum over both phases of the busiest rank's work. A block near a cut counts half as much
// again, for its ghost.
double Decomposition::step_cost(std::span<const Workload> blocks) const {
  const std::ptrdiff_t count = ranks_.size();
  std::vector<double> work(2 * count);
  for (const Workload& block : blocks) {
    const int rank = owner(block.position);
    bool is_near_cut = false;
    for (int side = 0; side < 6; ++side) {
      Vec3 beside = block.position;
      beside[side / 2] += (side % 2 == 0 ? 1.5 : -1.5) * block_size_;
      is_near_cut = is_near_cut || owner(beside) != rank;
    }
    work[rank] += (is_near_cut ? 1.5 : 1) * block.body;
    work[count + rank] += (is_near_cut ? 1.5 : 1) * block.contacts;
  }
  ranks_.allreduce(work, Reduction::kSum);
  return std::ranges::max(std::span(work).first(count)) +
         std::ranges::max(std::span(work).last(count));
}

void Decomposition::divide(std::span<const Workload> blocks) {
  if (needs_boxes_) {
    rebalance(blocks);
    return;
  }
  // Another layout moves half of the blocks, so it must gain more than this share.
  constexpr double kLeastGain = 0.02;
  const int current = layout_;
  int best = current;
  double least = kInfinity;
  std::vector<double> cuts;
  for (layout_ = 0; layout_ <= kBoxes; ++layout_) {
    partition_.divide(weights(blocks));
    const double cost = (layout_ == current ? 1 - kLeastGain : 1) * step_cost(blocks);
    if (cost < least) least = cost, best = layout_, cuts = partition_.cuts();
  }
  layout_ = best;
  partition_.set_cuts(cuts);
}

void Decomposition::save(Snapshot& snapshot) const {
  snapshot.add(kSavedCuts, Partition::kCutColumns, partition_.cuts());
  snapshot.add("crowd/layout", 1, {static_cast<double>(layout_)});
}

void Decomposition::restore(const SavedState& saved) {
  partition_.set_cuts(saved.read_all(kSavedCuts, Partition::kCutColumns));
  layout_ = clamp(static_cast<int>(saved.read_all("crowd/layout").at(0)), 0, kBoxes);
}

}  // namespace scree::dem::crowd

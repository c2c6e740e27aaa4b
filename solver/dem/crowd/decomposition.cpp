#include "scree/solver/dem/crowd/decomposition.hpp"

#include <algorithm>

#include "scree/solver/parallel/morton.hpp"

namespace scree::dem::crowd {

std::uint64_t Decomposition::key(Vec3 position) const {
  constexpr double kSlicesOfBlock = 8;
  if (curve_ == kMorton) return morton_key(position, block_size_);
  return morton_key({position[curve_], 0, 0}, block_size_ / kSlicesOfBlock);
}

std::vector<WeightedKey> Decomposition::weights(std::span<const Workload> blocks) const {
  std::vector<WeightedKey> all;
  all.reserve(blocks.size());
  for (const Workload& block : blocks)
    all.push_back({key(block.position), block.body + block.contacts});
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
  // Another curve moves half of the blocks, so it must gain more than this share.
  constexpr double kLeastGain = 0.02;
  const int current = curve_;
  int best = current;
  double least = kInfinity;
  std::vector<double> cuts;
  for (curve_ = 0; curve_ <= kMorton; ++curve_) {
    partition_.divide(weights(blocks));
    const double cost = (curve_ == current ? 1 - kLeastGain : 1) * step_cost(blocks);
    if (cost < least) least = cost, best = curve_, cuts = partition_.cuts();
  }
  curve_ = best;
  partition_.set_cuts(cuts);
}

void Decomposition::save(Snapshot& snapshot) const {
  snapshot.add("crowd/cuts", 2, partition_.cuts());
  snapshot.add("crowd/curve", 1, {static_cast<double>(curve_)});
}

void Decomposition::restore(const SavedState& saved) {
  partition_.set_cuts(saved.read_all("crowd/cuts", 2));
  curve_ = clamp(static_cast<int>(saved.read_all("crowd/curve").at(0)), 0, kMorton);
}

}  // namespace scree::dem::crowd

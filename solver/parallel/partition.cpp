#include "scree/solver/parallel/partition.hpp"

#include <algorithm>
#include <map>

namespace scree {
namespace {

// The cuts stay until the busiest rank has this many times the mean weight.
constexpr double kTolerated = 1.02;

}  // namespace

int Partition::owner(std::uint64_t key) const {
  return static_cast<int>(std::ranges::upper_bound(cuts_, key) - cuts_.begin());
}

void Partition::divide(std::vector<WeightedKey> weights) {
  if (ranks_.size() == 1) return;
  std::ranges::sort(weights, {}, &WeightedKey::key);
  std::vector<double> before{0};
  for (const WeightedKey& item : weights) before.push_back(before.back() + item.weight);
  const double share = ranks_.sum(before.back()) / ranks_.size();

  // Each cut is the largest key that has no more than its share before it. Bisection finds it bit
  // by bit.
  cuts_.assign(ranks_.size() - 1, 0);
  std::vector<double> found(cuts_.size());
  for (std::uint64_t bit = std::uint64_t{1} << 62; bit > 0; bit >>= 1) {
    for (std::size_t c = 0; c < cuts_.size(); ++c) {
      const auto after = std::ranges::lower_bound(weights, cuts_[c] | bit, {}, &WeightedKey::key);
      found[c] = before[after - weights.begin()];
    }
    ranks_.allreduce(found, Reduction::kSum);
    for (std::size_t c = 0; c < cuts_.size(); ++c) {
      if (found[c] <= share * static_cast<double>(c + 1)) cuts_[c] |= bit;
    }
  }
}

void Partition::rebalance(const std::vector<WeightedKey>& weights) {
  if (ranks_.size() == 1) return;
  if (cuts_.empty()) {
    divide(weights);
    return;
  }
  std::vector<std::vector<WeightedKey>> owed(ranks_.size());
  for (const WeightedKey& item : weights) owed[owner(item.key)].push_back(item);
  const std::vector<WeightedKey> received = joined(ranks_.alltoall(owed));
  double load = 0;
  for (const WeightedKey& item : received) load += item.weight;
  const double share = ranks_.sum(load) / ranks_.size();
  if (ranks_.max(load) <= kTolerated * share) return;

  // The rank that holds the end of a share cuts on the nearer side of that key, and tells the
  // others.
  std::map<std::uint64_t, double> own;
  for (const auto& [key, weight] : received) own[key] += weight;
  std::ranges::fill(cuts_, 0);
  double before = ranks_.exclusive_sum(load);
  std::size_t cut = 0;
  const auto end_of_share = [&] { return share * static_cast<double>(cut + 1); };
  while (cut < cuts_.size() && end_of_share() < before) ++cut;
  for (const auto& [key, weight] : own) {
    for (; cut < cuts_.size() && end_of_share() < before + weight; ++cut) {
      cuts_[cut] = end_of_share() <= before + weight / 2 ? key : key + 1;
    }
    before += weight;
  }
  std::vector<double> halves = cuts();
  ranks_.allreduce(halves, Reduction::kSum);
  set_cuts(halves);
}

std::vector<double> Partition::cuts() const {
  std::vector<double> halves;
  for (const std::uint64_t cut : cuts_) {
    halves.insert(halves.end(),
                  {static_cast<double>(cut >> 32), static_cast<double>(cut & 0xffffffff)});
  }
  return halves;
}

void Partition::set_cuts(std::span<const double> halves) {
  cuts_.clear();
  for (std::size_t h = 0; h < halves.size(); h += 2) {
    cuts_.push_back(static_cast<std::uint64_t>(halves[h]) << 32 |
                    static_cast<std::uint64_t>(halves[h + 1]));
  }
}

}  // namespace scree

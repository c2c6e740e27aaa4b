#include "scree/solver/parallel/partition.hpp"

#include <algorithm>
#include <numeric>

namespace scree {
namespace {

// The busiest rank may have this much of the mean.
constexpr double kTolerated = 1.02;

}  // namespace

int Partition::owner(std::uint64_t key) const {
  return static_cast<int>(std::ranges::upper_bound(cuts_, key) - cuts_.begin());
}

void Partition::balance(std::vector<WeightedKey> weights, const Ranks& ranks) {
  if (ranks.size() == 1) return;
  std::vector<double> loads(ranks.size());
  for (const auto& [key, weight] : weights) loads[owner(key)] += weight;
  ranks.reduce(loads, Reduction::kSum);
  const double share = std::reduce(loads.begin(), loads.end()) / ranks.size();
  if (std::ranges::max(loads) <= kTolerated * share) return;

  std::ranges::sort(weights, {}, &WeightedKey::key);
  std::vector<double> before{0};
  for (const WeightedKey& item : weights) before.push_back(before.back() + item.weight);

  // Each cut is the largest key with no more than its share before it, found bit by bit.
  cuts_.assign(ranks.size() - 1, 0);
  std::vector<double> found(cuts_.size());
  for (std::uint64_t bit = std::uint64_t{1} << 62; bit > 0; bit >>= 1) {
    for (std::size_t c = 0; c < cuts_.size(); ++c) {
      const auto after = std::ranges::lower_bound(weights, cuts_[c] | bit, {}, &WeightedKey::key);
      found[c] = before[after - weights.begin()];
    }
    ranks.reduce(found, Reduction::kSum);
    for (std::size_t c = 0; c < cuts_.size(); ++c) {
      if (found[c] <= share * static_cast<double>(c + 1)) cuts_[c] |= bit;
    }
  }
}

}  // namespace scree

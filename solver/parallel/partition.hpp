// The partition of points, blocks and grains among the ranks. Items are ordered by their keys on a
// space-filling curve (morton.hpp), and each rank takes one stretch with an equal weight (Warren
// and Salmon 1993).
#pragma once

#include <cstdint>

#include "scree/solver/parallel/communicator.hpp"

namespace scree {

struct WeightedKey {
  std::uint64_t key;  // below 2^63
  double weight;      // a whole number, so that its sums are exact
};

class Partition {
 public:
  explicit Partition(const Communicator& ranks) : ranks_(ranks) {}

  int owner(std::uint64_t key) const;
  // Returns whether this rank owns all the keys from `low` to `high`.
  bool owns(std::uint64_t low, std::uint64_t high) const {
    return owner(low) == ranks_.rank() && owner(high) == ranks_.rank();
  }

  // Collective. Places the cuts, from the weights alone. Any rank may bring weight for any key.
  void divide(std::vector<WeightedKey> weights);
  // Collective. Moves the cuts if the busiest rank has too much, or divides if there are none yet.
  // It takes far fewer messages than dividing, if each rank brings keys near its own.
  void rebalance(const std::vector<WeightedKey>& weights);

  // For checkpoints, each cut is given as its upper and lower 32 bits, which doubles hold exactly.
  std::vector<double> cuts() const;
  void set_cuts(std::span<const double> halves);

 private:
  const Communicator& ranks_;
  std::vector<std::uint64_t> cuts_;  // the first key of each rank but the first
};

}  // namespace scree

// Divides a line of keys among the ranks, each taking one stretch.
#pragma once

#include <cstdint>

#include "scree/solver/parallel/communicator.hpp"

namespace scree {

struct WeightedKey {
  std::uint64_t key;  // below 2^63
  double weight;      // a whole number
};

class Partition {
 public:
  explicit Partition(const Communicator& ranks) : ranks_(ranks) {}

  int owner(std::uint64_t key) const;
  // Are all the keys from `low` to `high` this rank's?
  bool owns(std::uint64_t low, std::uint64_t high) const {
    return owner(low) == ranks_.rank() && owner(high) == ranks_.rank();
  }

  // Collective. Cuts the line for the first time. Any rank may bring weight for any key.
  void divide(std::vector<WeightedKey> weights);
  // Collective. Moves the cuts if the busiest rank has too much. It costs far fewer messages than
  // dividing, as long as each rank brings weight for its own and its neighbours' keys.
  void rebalance(const std::vector<WeightedKey>& weights);

  // Each cut as its upper and lower 32 bits, which doubles hold exactly.
  std::vector<double> cuts() const;
  void set_cuts(std::span<const double> halves);

 private:
  const Communicator& ranks_;
  std::vector<std::uint64_t> cuts_;  // the first key of each rank but the first
};

}  // namespace scree

// Divides a line of keys among the ranks, each taking one stretch.
#pragma once

#include <cstdint>

#include "scree/solver/parallel/ranks.hpp"

namespace scree {

struct WeightedKey {
  std::uint64_t key;  // below 2^63
  double weight;      // a whole number
};

class Partition {
 public:
  int owner(std::uint64_t key) const;

  // Collective. Cuts the line anew if the busiest rank has too much. Any rank may bring weight for
  // any key.
  void balance(std::vector<WeightedKey> weights, const Ranks& ranks);

 private:
  std::vector<std::uint64_t> cuts_;  // the first key of each rank but the first
};

}  // namespace scree

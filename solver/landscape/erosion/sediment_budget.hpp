#pragma once

#include <cstdint>

namespace scree::erosion {

// Volumes are in ColumnGrid::unit(). Exactly, eroded + supplied = deposited + carried + left.
struct SedimentBudget {
  std::int64_t eroded = 0, supplied = 0;
  std::int64_t deposited = 0, carried = 0, left = 0;
  std::int64_t hits = 0, batches = 0;

  static void serialize(auto& self, const auto& visit) {
    visit("eroded", self.eroded);
    visit("supplied", self.supplied);
    visit("deposited", self.deposited);
    visit("carried", self.carried);
    visit("left", self.left);
    visit("hits", self.hits);
    visit("batches", self.batches);
  }

  SedimentBudget& operator+=(const SedimentBudget& other) {
    eroded += other.eroded, supplied += other.supplied, deposited += other.deposited;
    carried += other.carried, left += other.left, hits += other.hits, batches += other.batches;
    return *this;
  }
};

}  // namespace scree::erosion

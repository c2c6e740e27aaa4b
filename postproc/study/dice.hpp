// A study's own random numbers, which are the same on every rank and with any standard library.
#pragma once

#include <numeric>
#include <vector>

#include "scree/solver/driver/ensemble/draws.hpp"

namespace scree::study {

class Dice {
 public:
  enum Use : std::int64_t { kDesign, kResampling, kLeavingOut };

  Dice(std::int64_t seed, Use use, std::int64_t number = 0) : draws_{seed, use, number} {}

  // In [0, 1).
  double share() {
    if (thrown_ % 4 == 0) four_ = draws_(DrawPurpose::kStudy, thrown_ / 4);
    return four_[thrown_++ % 4];
  }
  std::size_t below(std::size_t count) {
    return static_cast<std::size_t>(share() * static_cast<double>(count));
  }
  // 0 to count - 1.
  std::vector<std::size_t> shuffled(std::size_t count) {
    std::vector<std::size_t> order(count);
    std::iota(order.begin(), order.end(), 0);
    for (std::size_t n = count; n > 1; --n) std::swap(order[n - 1], order[below(n)]);
    return order;
  }

 private:
  Draws draws_;
  FourDraws four_{};
  std::uint64_t thrown_ = 0;
};

}  // namespace scree::study

#pragma once

#include <cstdint>

#include "scree/physics/portable.hpp"

namespace scree::landscape {

// Shares out a whole number by weights, so that the parts add up to it exactly.
class Apportionment {
 public:
  // `weights` is the sum of those to come.
  SCREE_INLINE Apportionment(std::int64_t whole, double weights)
      : whole_(whole), scale_(weights > 0 ? static_cast<double>(whole) / weights : 0) {}

  SCREE_INLINE std::int64_t next(double weight) {
    passed_ += weight;
    const std::int64_t before = given_;
    given_ = min(static_cast<std::int64_t>(floor(passed_ * scale_ + 0.5)), whole_);
    return given_ - before;
  }
  SCREE_INLINE std::int64_t given() const { return given_; }

 private:
  std::int64_t whole_, given_ = 0;
  double scale_, passed_ = 0;
};

}  // namespace scree::landscape

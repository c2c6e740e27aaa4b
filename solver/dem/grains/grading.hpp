// The grain size distribution. It is a sieve curve by mass, which is piecewise linear in the
// logarithm of the diameter.
#pragma once

#include <algorithm>

#include "scree/solver/scene/granular.hpp"

namespace scree::grains {

class Grading {
 public:
  explicit Grading(std::vector<Sieve> sieves) : sieves_(std::move(sieves)), counts_{0} {
    for (std::size_t n = 1; n < sieves_.size(); ++n) {
      const double fine = sieves_[n - 1].diameter, span = 3 * log(sieves_[n].diameter / fine);
      const double mean = pow(fine, -3) * (span > 0 ? -std::expm1(-span) / span : 1);
      counts_.push_back(counts_.back() + (sieves_[n].passing - sieves_[n - 1].passing) * mean);
    }
  }

  // The inverse of the distribution by number: that share of the grains is finer than the result.
  double diameter_at(double share) const {
    const double count = min(share, 1 - 1e-12) * counts_.back();
    const std::size_t n = std::ranges::upper_bound(counts_, count) - counts_.begin();
    const double within = (count - counts_[n - 1]) / (counts_[n] - counts_[n - 1]);
    const double fine = sieves_[n - 1].diameter;
    return fine / std::cbrt(1 - within * (1 - pow(fine / sieves_[n].diameter, 3)));
  }
  // The diameter of a grain that has the mean volume.
  double mean_diameter() const { return std::cbrt(1 / counts_.back()); }
  double mean_volume() const { return kPi / 6 / counts_.back(); }

 private:
  std::vector<Sieve> sieves_;
  std::vector<double> counts_;  // how many grains pass each sieve, in pi / 6 of solid volume
};

}  // namespace scree::grains

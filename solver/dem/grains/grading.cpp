#include "scree/solver/dem/grains/grading.hpp"

#include <algorithm>

namespace scree::grains {

Grading::Grading(std::vector<Sieve> sieves) : sieves_(std::move(sieves)), counts_{0} {
  for (std::size_t n = 1; n < sieves_.size(); ++n) {
    const double fine = sieves_[n - 1].diameter, span = 3 * log(sieves_[n].diameter / fine);
    const double mean = pow(fine, -3) * (span > 0 ? -std::expm1(-span) / span : 1);
    counts_.push_back(counts_.back() + (sieves_[n].passing - sieves_[n - 1].passing) * mean);
  }
}

double Grading::diameter_at(double share) const {
  const double count = min(share, 1 - 1e-12) * counts_.back();
  const std::size_t n = std::ranges::upper_bound(counts_, count) - counts_.begin();
  const double within = (count - counts_[n - 1]) / (counts_[n] - counts_[n - 1]);
  const double fine = sieves_[n - 1].diameter;
  return fine / std::cbrt(1 - within * (1 - pow(fine / sieves_[n].diameter, 3)));
}

}  // namespace scree::grains

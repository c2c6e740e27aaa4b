// The grain size distribution. It is a sieve curve by mass, which is piecewise linear in the
// logarithm of the diameter.
#pragma once

#include "scree/solver/scene/granular.hpp"

namespace scree::grains {

class Grading {
 public:
  explicit Grading(std::vector<Sieve> sieves);

  // The inverse of the distribution by number: that share of the grains is finer than the result.
  double diameter_at(double share) const;
  // The diameter of a grain that has the mean volume.
  double mean_diameter() const { return std::cbrt(1 / counts_.back()); }
  double mean_volume() const { return kPi / 6 / counts_.back(); }

 private:
  std::vector<Sieve> sieves_;
  std::vector<double> counts_;  // how many grains pass each sieve, in pi / 6 of solid volume
};

}  // namespace scree::grains

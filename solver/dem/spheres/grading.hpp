// Sizes from a sieve curve, which is straight against the logarithm of the diameter.
#pragma once

#include "scree/solver/scene/granular.hpp"

namespace scree::grains {

class Grading {
 public:
  explicit Grading(std::vector<Sieve> sieves);

  // The diameter than which that share of the grains are finer, by number.
  double diameter_at(double share) const;
  // Of the grain of mean volume.
  double mean_diameter() const { return std::cbrt(1 / counts_.back()); }
  double mean_volume() const { return kPi / 6 / counts_.back(); }

 private:
  std::vector<Sieve> sieves_;
  std::vector<double> counts_;  // of the grains that pass each, in pi / 6 of solid volume
};

}  // namespace scree::grains

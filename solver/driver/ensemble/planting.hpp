#pragma once

#include "scree/solver/scene/scene.hpp"

namespace scree {

// The log-normal diameters of a forest's stems. The initial values are the case file's defaults.
struct StemDistribution {
  double diameter = 0;
  double diameter_sigma = 0;  // of its logarithm
  double capacity = 0;        // J, at that diameter
  double capacity_exponent = 2;

  double capacity_at(double its_diameter) const {
    return capacity * std::pow(its_diameter / diameter, capacity_exponent);
  }
};

// Places stems at random, with `density` of them per square metre of the map. The seed and the
// number of the forest decide their places.
std::vector<Stem> plant(const Area& area, double density, const StemDistribution& stem_distribution,
                        double height, std::int64_t seed, int forest);

}  // namespace scree

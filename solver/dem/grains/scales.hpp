// The lengths, times and counts that follow from a scene's grains, and the checks on them.
#pragma once

#include "scree/solver/core/errors.hpp"
#include "scree/solver/scene/scene.hpp"

namespace scree::grains {

inline constexpr double kWaterDensity = 1000;  // kg/m3
// A sphere's water is shared among about so many liquid bridges.
inline constexpr double kBridgesOfASphere = 6;

struct Scales {
  explicit Scales(const Scene& scene);

  double mean = 0;             // m, the mean diameter by number
  double finest = kInfinity;   // m, the diameter of the smallest sphere
  double coarsest = 0;         // m, the diameter of the largest sphere
  double widest = 0;           // m, across the largest grain
  double gap = 0;              // m, over which water or shelter acts
  double stable = kInfinity;   // s, the longest stable step
  double step = 0;             // s, the step that is taken
  double grains = 0;           // an estimate of their number
  double spheres = 0;          // an estimate of their number
  std::vector<double> counts;  // of the grains in each population
  int max_pebbles = 1;
  Box box;  // it bounds all the populations
};

// Throws bad input that names the key, if the grains cannot be run.
void check_grains(const Scene& scene);
// Warns of grains so soft that their own weight would press them far into each other.
void warn_of_soft_grains(const Scene& scene, const Warn& warn);

// Returns the part of a population's box that lies in the domain.
Box room_of(const Population& population, const std::optional<Domain>& domain);

}  // namespace scree::grains

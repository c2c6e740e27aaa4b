// The lengths and times that follow from a scene's grains.
#pragma once

#include "scree/solver/core/errors.hpp"
#include "scree/solver/scene/scene.hpp"

namespace scree::grains {

inline constexpr double kWaterDensity = 1000;  // kg/m3
// A sphere's water is shared among about so many bridges.
inline constexpr double kBridgesOfASphere = 6;

struct Scales {
  explicit Scales(const Scene& scene);

  double mean = 0;             // m, of the diameters, by number
  double finest = kInfinity;   // m, the diameter of the smallest sphere
  double coarsest = 0;         // m, and of the largest
  double widest = 0;           // m, across the largest grain
  double gap = 0;              // m, over which water or shelter acts
  double stable = kInfinity;   // s, the longest step
  double step = 0;             // s
  double grains = 0;           // that the lots will hold at one time, roughly
  double spheres = 0;          // likewise
  std::vector<double> counts;  // of each lot
  int max_pebbles = 1;
  Box box;  // about all the lots
};

// Throws bad input that names the key, for grains that cannot be run.
void check_grains(const Scene& scene);
// And warns of those that would run badly.
void warn_of_soft_grains(const Scene& scene, const Warn& warn);

// The part of a lot's box that the domain leaves it.
Box room_of(const Population& population, const std::optional<Domain>& domain);

}  // namespace scree::grains

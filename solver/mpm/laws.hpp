// The material laws that points can have.
#pragma once

#include <variant>

#include "scree/physics/materials/elastic.hpp"
#include "scree/physics/materials/rate_sand.hpp"
#include "scree/solver/scene.hpp"

namespace scree::mpm {

// A law has an `elasticity`, a `yield` that returns a trial state to its surface, and a
// `lateral_stress_ratio`.
using Law = std::variant<Sand, RateSand, Elastic>;

Law law_of(const Material& material);

// Can its grains part?
inline bool opens(const Law& law) {
  return std::visit([]<class Chosen>(const Chosen&) { return std::is_base_of_v<Sand, Chosen>; },
                    law);
}

// What all laws share, for kernels that span materials.
struct Bulk {
  Elasticity elasticity;
  double density;
  double lateral_stress_ratio;
};

Bulk bulk_of(const Material& material);

// The steps, in seconds, that a scene's materials and grid call for.
class StepLimits {
 public:
  explicit StepLimits(const Scene& scene);

  // Beyond this, a point on its own rings up without bound.
  double unstable() const { return unstable_; }
  double slowest_wave() const { return slowest_wave_; }
  // For which APIC's loss at each transfer is as it should be.
  double natural() const;
  // With something moving at `speed` through the grid.
  double automatic(double speed) const;
  // The share of its own velocity, beyond what the grid holds, that a point keeps over a step.
  double kept_fraction(double step) const;

 private:
  double cell_;
  double fastest_wave_ = 0, slowest_wave_ = kInfinity;
  double unstable_ = kInfinity;
};

}  // namespace scree::mpm

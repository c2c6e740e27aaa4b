// The limits of the time step.
#pragma once

#include "scree/solver/scene/scene.hpp"

namespace scree::mpm {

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
  double flip_fraction(double dt) const;
  // The same two for water, whose pace is that of the shortest waves on its surface.
  double natural_for_water() const;
  double water_flip_fraction(double dt) const;

 private:
  double cell_, transfer_loss_;
  double fastest_wave_ = 0, slowest_wave_ = kInfinity;
  double unstable_ = kInfinity;
  bool has_water_;
  double gravity_;
  double water_sound_ = 0;  // m/s, if it is compressible
  double viscous_dt_ = kInfinity;
};

}  // namespace scree::mpm

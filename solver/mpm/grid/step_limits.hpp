// The limits of the time step (the CFL conditions), and the FLIP blend that follows from them.
#pragma once

#include "scree/solver/scene/scene.hpp"

namespace scree::mpm {

// All steps are in seconds.
class StepLimits {
 public:
  explicit StepLimits(const Scene& scene);

  // With a longer step, a lone point vibrates ever more strongly.
  double critical_dt() const { return critical_dt_; }
  double slowest_wave() const { return slowest_wave_; }
  // The step at a Courant number of 1/3. Shorter steps blend in FLIP, so that the dissipation in a
  // second stays the same.
  double reference_dt() const;
  // The stable step, when the fastest point or block has this speed.
  double cfl_dt(double speed) const;
  // The step for which the contacts with the terrain must be stable. A shorter one leaves them
  // alone.
  double contact_dt(double speed) const { return max(cfl_dt(speed), given_dt_); }
  // The share of FLIP: how much a point keeps of the velocity that the grid cannot represent.
  double flip_fraction(double dt) const;
  // Water's reference step and share of FLIP follow from the shortest waves on its surface.
  double water_reference_dt() const;
  double water_flip_fraction(double dt) const { return max(1 - dt / water_reference_dt(), 0.0); }

 private:
  double cell_, transfer_loss_;
  double fastest_wave_ = 0, slowest_wave_ = kInfinity;
  double critical_dt_ = kInfinity;
  bool has_water_;
  double gravity_;
  double water_sound_ = 0;  // m/s, if it is compressible
  double viscous_dt_ = kInfinity;
  double given_dt_;  // by the case, or 0
};

}  // namespace scree::mpm

// Sand whose friction rises with the inertial number I = shear rate x grain size / sqrt(p / grain
// density), as slope + rise I / (I + I0): the mu(I) law.
#pragma once

#include "scree/physics/materials/drucker_prager.hpp"

namespace scree {

struct MuIRheology : DruckerPrager {
  double rise = 0;
  double rate_scale = 0;  // the shear rate at which I = I0, over sqrt(p)

  // Backward Euler. The stress above the static strength, `excess`, is split into the part r that
  // plastic flow relaxes and the part that the rate bears: excess - r = rise p r / (r + r0).
  SCREE_INLINE double relaxation(double excess, double pressure, double dt) const {
    const double r0 = elasticity.shear * dt * rate_scale * sqrt(pressure);
    const double half = 0.5 * (excess - r0 - rise * pressure);
    return half + sqrt(half * half + excess * r0);
  }

  SCREE_INLINE MaterialState return_map(const MaterialState& state, double dt) const {
    const Trial trial = split(state, intercept);
    const double excess = max(trial.shear_stress - strength(trial), 0.0);
    const double relaxed = relaxation(excess, max(trial.pressure, 0.0), dt);
    return trial.scaled_to(max(trial.shear_stress - relaxed, 0.0));
  }
};

}  // namespace scree

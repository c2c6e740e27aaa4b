// Sand: a Drucker-Prager surface, sqrt(J2) <= slope p + intercept, with flow at constant volume.
#pragma once

#include "scree/physics/materials/hencky.hpp"

namespace scree {

struct DruckerPrager {
  // Cohesion is gone once the sand has opened by this much.
  static constexpr double kOpenedWhenLoose = 0.1;
  // A point that flies alone keeps its velocity gradient and would open without end.
  static constexpr double kMostOpened = 2;

  Elasticity elasticity;
  double slope = 0;
  double intercept = 0;  // Pa

  // The trial state, split where the grains part.
  struct Trial {
    Sym3 distortion;
    double dilation, opened;
    double pressure, shear_stress, cohesion;  // Pa
    double apex_dilation;

    // Between strain and opening.
    SCREE_INLINE void split_expansion(double expansion) {
      dilation = min(expansion, apex_dilation);
      opened = min(expansion - dilation, double{kMostOpened});
    }
    SCREE_INLINE MaterialState scaled_to(double stress) const {
      return {plus_isotropic(min(stress / shear_stress, 1.0) * distortion, dilation * (1.0 / 3)),
              opened};
    }
  };

  // Volume gained in separation must be lost again before the sand bears load. Were it forgotten,
  // a pile would swell each time it was shaken.
  SCREE_INLINE Trial split(const MaterialState& state, double full_cohesion) const {
    constexpr double kNotZero = 1e-30;
    Trial trial{deviator(state.strain)};
    trial.cohesion = full_cohesion * max(1 - state.opened * (1 / kOpenedWhenLoose), 0.0);
    // The cone's tip, but nearer where little friction would put it far out in tension.
    trial.apex_dilation = trial.cohesion * (1 / (max(slope, 0.5) * elasticity.bulk));
    trial.split_expansion(trace(state.strain) + state.opened);
    trial.pressure = -elasticity.bulk * trial.dilation;
    trial.shear_stress = elasticity.shear * sqrt(2 * norm_squared(trial.distortion)) + kNotZero;
    return trial;
  }
  SCREE_INLINE double strength(const Trial& trial) const {
    return max(slope * trial.pressure + trial.cohesion, 0.0);
  }

  SCREE_INLINE MaterialState return_map(const MaterialState& state, double /*step*/) const {
    const Trial trial = split(state, intercept);
    return trial.scaled_to(strength(trial));
  }

  // Horizontal over vertical stress in a wide bed: Jaky's 1 - sin(phi), if that is safely inside
  // the yield surface.
  double lateral_stress_ratio() const {
    const double safe_slope = 0.9 * slope;
    return max(1 - slope,
               (std::numbers::sqrt3 - safe_slope) / (std::numbers::sqrt3 + 2 * safe_slope));
  }
};

}  // namespace scree

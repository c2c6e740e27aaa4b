// The yield surface of Drucker and Prager (1952), sqrt(J2) <= slope p + intercept, with plastic
// flow at constant volume. Sand and soil are built on it.
#pragma once

#include "scree/physics/materials/material_interface.hpp"

namespace scree {

struct DruckerPrager : HenckyElastic {
  // Cohesion is gone once the material has opened by this much.
  static constexpr double kOpenedWhenLoose = 0.1;

  // Grains that are pulled apart must close up again before they bear a load (Dunatunga and Kamrin
  // 2015). If a point forgot how far it had opened, a pile would swell each time it was shaken.
  struct State {
    Sym3 strain;
    double separation_strain = 0;

    SCREE_INLINE void each_variable(auto&& visit) {
      visit("strain", strain);
      visit("opened", separation_strain);
    }
  };

  // A trial state, split into the parts that a return map changes.
  struct Trial {
    Sym3 deviatoric_strain;                   // the deviator of the strain
    double dilation, separation_strain;       // the elastic and the open part of the expansion
    double pressure, shear_stress, cohesion;  // Pa; the shear stress is sqrt(J2)
    double apex_dilation;                     // the dilation at the cone's tip
    double stiffness_share;

    // Expansion is elastic up to the tip of the cone. Any more of it opens the material.
    SCREE_INLINE void split_expansion(double elastic, double opened) {
      const double expansion = elastic + stiffness_share * opened;
      dilation = min(expansion, apex_dilation);
      separation_strain = min((expansion - dilation) / stiffness_share, double{kMostExpansion});
    }
    // The radial return: it scales the deviator down until the shear stress is at most `limit`.
    SCREE_INLINE Sym3 radial_return(double limit) const {
      return plus_isotropic(min(limit / shear_stress, 1.0) * deviatoric_strain,
                            dilation * (1.0 / 3));
    }
  };

  double slope = 0;
  double intercept = 0;  // Pa

  SCREE_INLINE Trial split(const auto& state, double full_cohesion, double share = 1) const {
    constexpr double kNotZero = 1e-30;
    Trial trial{deviator(state.strain)};
    trial.cohesion = full_cohesion * max(1 - state.separation_strain * (1 / kOpenedWhenLoose), 0.0);
    // With little friction the tip would lie far out in tension, so the tension is cut off earlier.
    trial.apex_dilation = trial.cohesion * (1 / (max(slope, 0.5) * elasticity.bulk));
    trial.stiffness_share = share;
    trial.split_expansion(trace(state.strain), state.separation_strain);
    trial.pressure = -elasticity.bulk * trial.dilation;
    trial.shear_stress =
        elasticity.shear * sqrt(2 * norm_squared(trial.deviatoric_strain)) + kNotZero;
    return trial;
  }

  SCREE_INLINE double strength(const Trial& trial) const {
    return max(slope * trial.pressure + trial.cohesion, 0.0);
  }

  SCREE_INLINE State return_map(const State& state, const Increment& /*step*/) const {
    const Trial trial = split(state, intercept);
    return {trial.radial_return(strength(trial)), trial.separation_strain};
  }

  // K0 = 1 - sin(phi) (Jaky 1944), unless that is too near the yield surface.
  double lateral_stress_ratio() const {
    const double safe_slope = 0.9 * slope;
    return max(1 - slope,
               (std::numbers::sqrt3 - safe_slope) / (std::numbers::sqrt3 + 2 * safe_slope));
  }
};

// A granular solid whose strength is given in the terms of Mohr and Coulomb.
struct MohrCoulombModel : GranularModel {
  static constexpr Range kAcute{.low = 0, .high = 90, .includes_high = false};

  double friction_angle = 30;  // degrees
  double cohesion = 0;         // Pa

  void each_parameter(const auto& visit) {
    GranularModel::each_parameter(visit);
    visit({"friction_angle", &friction_angle, "degrees",
           "Of internal friction; of soil, in a triaxial test", kAcute});
    visit({"cohesion", &cohesion, "Pa", "Shear strength without pressure", kNotNegative});
  }
};

}  // namespace scree

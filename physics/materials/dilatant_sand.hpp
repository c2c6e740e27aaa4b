// Sand that sticks when it is damp, and that loosens or packs as it shears.
#pragma once

#include "scree/physics/materials/mu_i_rheology.hpp"

namespace scree {

struct PoreState {
  double dilated = 0;     // logarithm of the volume gained for good
  double saturation = 0;  // share of the pores that water fills
};

// The share of a bed that is solid, to second order in the volume gained.
SCREE_INLINE double packing_after(double initial, double dilated) {
  return initial / (1 + dilated + 0.5 * dilated * dilated);
}

struct DilatantSand : MuIRheology {
  // Sand that has drained stays this damp.
  static constexpr double kRetained = 0.3;
  // Of the angle of dilation.
  static constexpr double kSteepestTangent = 0.4;
  // Shear loosens sand to no less than this share of its critical packing.
  static constexpr double kLoosest = 0.9;
  // Grains that have opened by this much no longer ride over each other.
  static constexpr double kOpenedWhenApart = 0.05;

  double damp_intercept = 0;  // Pa
  double packing = 0, critical_packing = 0;
  double dilatancy = 0;
  // Pa s: the water's viscosity, times the change in friction and packing with the viscous number.
  double viscous_friction = 0, viscous_loosening = 0;

  // The share of the damp cohesion: none when dry or flooded, and a plateau between.
  SCREE_INLINE static double bridging(double saturation) {
    return max(min(min(10 * saturation, 5 * (0.9 - saturation)), 1.0), 0.0);
  }
  SCREE_INLINE static double saturation_after(double before, double around) {
    return max(around, min(before, double{kRetained}));
  }

  // Plastic volume grows as dilatancy x (packing - its steady value) x plastic shear, and the same
  // term adds to the friction.
  SCREE_INLINE MaterialState return_map(const MaterialState& state, PoreState& pores,
                                        double shear_rate, double dt) const {
    Trial trial = split(state, intercept + damp_intercept * bridging(pores.saturation));
    const double pressure = max(trial.pressure, 0.0);
    constexpr double kNotZero = 1e-30;
    const double loosening =
        viscous_loosening * pores.saturation * shear_rate / (pressure + kNotZero);
    const double steady = max(critical_packing - loosening, kLoosest * critical_packing);
    const double tangent = max(1 - trial.opened * (1 / kOpenedWhenApart), 0.0) *
                           clamp(dilatancy * (packing_after(packing, pores.dilated) - steady),
                                 -double{kSteepestTangent}, double{kSteepestTangent});

    const double held = max(strength(trial) + tangent * pressure, 0.0);
    const double relaxed = relaxation(max(trial.shear_stress - held, 0.0), pressure, dt) /
                           (1 + viscous_friction * pores.saturation / (elasticity.shear * dt));
    const double gained = tangent * relaxed / elasticity.shear;
    pores.dilated += gained;
    trial.split_expansion(trial.dilation + trial.opened - gained);
    return trial.scaled_to(max(trial.shear_stress - relaxed, 0.0));
  }
};

}  // namespace scree

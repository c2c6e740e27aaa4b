// The yield surface of Mohr and Coulomb, for sand whose stiffness may grow with the pressure.
//
// In terms of the Lode angle, the surface is a cone whose radius depends on the direction of the
// deviator (Owen and Hinton 1980). The return is radial, so its corners need no rounding.
#pragma once

#include "scree/physics/materials/drucker_prager.hpp"

namespace scree {

// sin(3 theta) of the Lode angle theta: 1 in triaxial compression, and -1 in extension.
SCREE_INLINE double lode_sine(const Sym3& deviator) {
  constexpr double kNotZero = 1e-90;
  const double second = 0.5 * norm_squared(deviator);
  return clamp(
      -1.5 * std::numbers::sqrt3 * determinant(full(deviator)) / (second * sqrt(second) + kNotZero),
      -1.0, 1.0);
}

// cos(acos(x) / 3), from a fit that vectorises and is within 0.0005.
SCREE_INLINE double cosine_of_a_third(double x) {
  const double w = sqrt(0.5 * (1 + x));
  return 0.5 + w * (std::numbers::inv_sqrt3 + w * (-0.1007 + w * 0.0233));
}

// The greatest and the least principal value of a deviator, over its sqrt(J2). Both are positive.
struct PrincipalDeviator {
  double tensile = 1, compressive = 1;

  // The factor by which sqrt(J2) at yield exceeds p sin(phi) + c cos(phi).
  SCREE_INLINE double lode_factor(double sine) const {
    return 2 / (tensile * (1 + sine) + compressive * (1 - sine));
  }
};

// Its slope is sin(phi), and its intercept is c cos(phi).
struct MohrCoulomb : DruckerPrager {
  // The moduli fall no lower than this share, which they have without any stress.
  static constexpr double kSoftest = 0.02;

  double lode_weight = 1;  // With 0 it is a cone, whatever the direction.
  // The moduli are full where the linear law would store this many J/m3. It is 0 if they always
  // are.
  double stiffening_energy = 0;

  SCREE_INLINE PrincipalDeviator principal(const Trial& trial) const {
    const double sine = lode_sine(trial.deviatoric_strain);
    const auto scaled = [&](double x) {
      return 1 + lode_weight * (2 * std::numbers::inv_sqrt3 * cosine_of_a_third(x) - 1);
    };
    return {scaled(-sine), scaled(sine)};
  }

  // The moduli grow with the square root of the stress (Janbu 1963). That is measured by the linear
  // law's energy and not by the pressure alone, so that no cycle of stress can gain energy.
  SCREE_INLINE double stress_level(const Sym3& strain) const {
    return (elasticity.energy(strain) + 1e-100) / (stiffening_energy + 1e-200) +
           square(square(kSoftest));
  }
  SCREE_INLINE double stiffness_share(const Sym3& strain) const {
    return sqrt(sqrt(min(stress_level(strain), 1.0)));
  }
  SCREE_INLINE double energy(const auto& state) const {
    const double soft = pow(stiffness_share(state.strain), 3) - pow(kSoftest, 3);
    return 4.0 / 3 * stiffening_energy * soft +
           max(elasticity.energy(state.strain) - stiffening_energy, 0.0);
  }

  SCREE_INLINE State return_map(const State& state, const Increment& step) const {
    const Trial trial = split(state, intercept, step.stiffness_share);
    return {trial.radial_return(principal(trial).lode_factor(slope) * strength(trial)),
            trial.separation_strain};
  }
};

}  // namespace scree

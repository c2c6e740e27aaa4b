// Hencky elasticity: Kirchhoff stress is linear in the logarithmic strain log(F F^T) / 2.
#pragma once

#include "scree/physics/rotation.hpp"

namespace scree {

struct Elasticity {
  double bulk = 0, shear = 0;  // Pa

  static Elasticity from_young(double young, double poisson) {
    return {young / (3 - 6 * poisson), young / (2 + 2 * poisson)};
  }
  SCREE_INLINE Sym3 stress(const Sym3& strain) const {
    return plus_isotropic(2 * shear * deviator(strain), bulk * trace(strain));
  }
  SCREE_INLINE Sym3 strain(const Sym3& stress) const {
    return plus_isotropic(0.5 / shear * deviator(stress), trace(stress) / (9 * bulk));
  }
  // In J for each m3 of undeformed volume.
  SCREE_INLINE double energy(const Sym3& strain) const {
    return shear * norm_squared(deviator(strain)) + 0.5 * bulk * square(trace(strain));
  }
  // The speed of a pressure wave, in m/s.
  double wave_speed(double density) const { return sqrt((bulk + 4 * shear / 3) / density); }
};

namespace detail {

// [e, [e, d]], where [a, b] = ab - ba.
SCREE_INLINE Sym3 double_commutator(const Mat3& e, const Sym3& d) {
  return plus_transpose(e * cross_matrix(curl(e * full(d))));
}

}  // namespace detail

// The elastic predictor: the strain after a further small deformation I + `change`.
//
// Stepping the logarithm itself needs no eigenvectors, which would cost more than the rest of a
// point's update together. In principal axes, a stretching d adds d_ij x coth x to the strain,
// where x = e_i - e_j. Its series 1 + x^2/3 - x^4/45 is within 0.02 % up to a stretch ratio of 2
// and 2 % up to 4.5, and in any axes a factor x^2 is a double commutator.
//
// Only the share `stiffness` of the stretching counts, for a law that is softer than its moduli.
SCREE_INLINE Sym3 strain_after(const Sym3& strain, const Mat3& change, double stiffness = 1) {
  const Sym3 green = 0.5 * (plus_transpose(change) + upper(change * transpose(change)));
  const Sym3 stretching = stiffness * (green - upper(full(green) * full(green)));

  const Mat3 turn = rotation_matrix({2, 0.5 * curl(change)});
  const Sym3 turned = upper(turn * full(strain) * transpose(turn));

  const Sym3 second = detail::double_commutator(full(turned), stretching);
  const Sym3 fourth = detail::double_commutator(full(turned), second);
  return turned + stretching + (1.0 / 3) * second - (1.0 / 45) * fourth;
}

}  // namespace scree

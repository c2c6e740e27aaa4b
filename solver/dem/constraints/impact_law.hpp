// The impact law: Poisson's, in two phases (Pfeiffer and Glocker 1996), with a bound on the energy.
//
// 1. Compression solves the contacts without any rebound.
// 2. Restitution solves them again, and each gives back at least a share of its normal impulse.
// 3. If that returns more energy than compression took, its impulses are scaled down.
//
// Newton's law, which prescribes the speed of the rebound, can create energy in an off-centre
// impact with friction (Kane 1984).
#pragma once

#include "scree/solver/dem/constraints/contact_constraint.hpp"

namespace scree::dem {

// Ends compression at one contact. Returns whether it rebounds.
SCREE_INLINE bool begin_restitution(ContactConstraint& contact) {
  contact.min_normal_impulse = contact.restitution * contact.normal_impulse();
  contact.impulse = {};
  return contact.min_normal_impulse > 0;
}

// Impulses that are scaled by s add the kinetic energy linear s + quadratic s².
struct EnergyChange {
  double linear = 0, quadratic = 0;

  // Takes an impulse, and the relative velocity along it before and after all impulses have acted.
  SCREE_INLINE void add(Vec3 impulse, Vec3 before, Vec3 after) {
    linear += dot(impulse, before);
    quadratic += 0.5 * dot(impulse, after - before);
  }
  SCREE_INLINE double total() const { return linear + quadratic; }

  // The greatest scale up to 1 at which they add no more than `allowed`.
  SCREE_INLINE double scale_to_add(double allowed) const {
    if (total() <= allowed || quadratic <= 0) return 1;
    return (sqrt(max(square(linear) + 4 * quadratic * allowed, 0.0)) - linear) / (2 * quadratic);
  }
  // The least scale at which they absorb `energy`.
  SCREE_INLINE double scale_to_absorb(double energy) const {
    return 2 * energy / (sqrt(max(square(linear) - 4 * quadratic * energy, 0.0)) - linear);
  }
};

}  // namespace scree::dem

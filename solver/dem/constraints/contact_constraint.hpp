// The constraints at a rigid contact between two bodies a and b, and one projected Gauss-Seidel
// update of each. Islands and crowds both solve these, and differ only in the order of the updates.
#pragma once

#include "scree/solver/dem/constraints/solver_body.hpp"

namespace scree::dem {

// m/s. A slower approach is no impact, and is stopped by the persistent contact forces.
inline constexpr double kImpactSpeed = 1e-3;

// Projects a vector onto the ball of that radius.
SCREE_INLINE Vec3 clamp_length(Vec3 v, double radius) {
  return norm_squared(v) > square(radius) ? radius / norm(v) * v : v;
}

// Signorini's condition along the normal, with Coulomb friction in a round cone (Moreau 1988).
struct ContactConstraint {
  Vec3 arm_a, arm_b;  // from each centre of mass to the contact
  Vec3 normal;
  Vec3 impulse;                   // accumulated, on a
  double min_normal_impulse = 0;  // It is positive only during restitution.
  double friction = 0, restitution = 0;
  double normal_mass = 0, tangent_mass = 0;  // effective masses
  Vec3 response;                             // the relative velocity from a unit normal impulse

  SCREE_INLINE double normal_impulse() const { return dot(impulse, normal); }
  SCREE_INLINE Vec3 relative_velocity(const Twist& a, const Twist& b) const {
    return a.at(arm_a) - b.at(arm_b);
  }

  // Takes the sum of both bodies' mobilities at the contact. All tangents get the same mass, the
  // least, so that friction opposes the slip exactly.
  SCREE_INLINE void prepare(const Mat3& mobility) {
    response = mobility * normal;
    normal_mass = 1 / dot(normal, response);
    const Vec3 s = unit(cross(normal, fabs(normal.x) < 0.7 ? Vec3{1, 0, 0} : Vec3{0, 1, 0})),
               t = cross(normal, s);
    const double ss = dot(s, mobility * s), tt = dot(t, mobility * t), st = dot(s, mobility * t);
    tangent_mass = 1 / (0.5 * (ss + tt) + sqrt(0.25 * square(ss - tt) + st * st));
  }

  // Takes the relative velocity, less any that is allowed. Returns the change of the impulse, which
  // the caller applies to the bodies.
  SCREE_INLINE Vec3 solve(Vec3 velocity) {
    const double before = normal_impulse();
    const double after = max(before - normal_mass * dot(velocity, normal), min_normal_impulse);
    if (after == 0 && norm_squared(impulse) == 0) return {};
    velocity += (after - before) * response;
    const Vec3 old = impulse;
    impulse = after * normal +
              clamp_length(across(old - tangent_mass * velocity, normal), friction * after);
    return impulse - old;
  }
};

// A moment against the relative spin about any axis, of at most `arm` times the normal impulse.
struct RollingConstraint {
  double arm = 0;      // m; 0 if there is no rolling resistance
  double inertia = 0;  // effective, and like the tangent mass the same about all axes
  Vec3 impulse;        // angular, accumulated, on a

  // Takes the sum of both bodies' inverse inertias, whose eigenvalues Gershgorin's theorem bounds.
  SCREE_INLINE void prepare(const Sym3& inverse_inertia) {
    inertia = 1 / max_row_sum(full(inverse_inertia));
  }

  // Returns the change of the impulse.
  SCREE_INLINE Vec3 solve(Vec3 relative_spin, double normal_impulse) {
    const Vec3 old = impulse;
    impulse = clamp_length(old - inertia * relative_spin, arm * normal_impulse);
    return impulse - old;
  }
};

}  // namespace scree::dem

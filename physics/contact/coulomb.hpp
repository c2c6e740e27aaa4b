// Coulomb contact of a point mass with a surface whose velocity is given.
#pragma once

#include "scree/physics/tensor.hpp"

namespace scree {

// The change in the mass's velocity. It may slide, and it may leave.
SCREE_INLINE Vec3 coulomb_change(Vec3 relative, Vec3 normal, double friction) {
  const double approach = -dot(relative, normal);
  if (approach <= 0) return {};
  const Vec3 slip = across(relative, normal);
  const double speed = norm(slip);
  if (speed <= friction * approach) return -relative;
  return approach * normal - (friction * approach / speed) * slip;
}

// Minus the derivative of coulomb_change by the relative velocity.
SCREE_INLINE Mat3 coulomb_jacobian(Vec3 relative, Vec3 normal, double friction) {
  const double approach = -dot(relative, normal);
  if (approach <= 0) return {};
  const Vec3 slip = across(relative, normal);
  const double speed = norm(slip);
  if (speed <= friction * approach) return identity();
  const Vec3 along = slip / speed, aside = cross(normal, along);
  return outer(normal - friction * along, normal) +
         (friction * approach / speed) * outer(aside, aside);
}

}  // namespace scree

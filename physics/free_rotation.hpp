// How a body turns with no torque on it.
#pragma once

#include "scree/physics/rotation.hpp"

namespace scree {

// The orientation after `step`, which should turn the body by well under a radian.
//
// The body turns about its mean spin over the step. Seen from the body, the angular momentum then
// turns about that same axis, so the energy, whose gradient is the spin, cannot change.
SCREE_FUNCTION Quaternion turned(const Quaternion& orientation, Vec3 angular_momentum,
                                 const Mat3& inverse_inertia, double step) {
  const Vec3 momentum = angular_momentum * rotation_matrix(orientation);
  Vec3 spin = inverse_inertia * momentum;
  const double half_angle = 0.5 * step * norm(spin);
  if (half_angle == 0) return orientation;
  const double scale = 0.5 * step * tan(half_angle) / half_angle;

  constexpr int kMostIterations = 50;
  for (int iteration = 0; iteration < kMostIterations; ++iteration) {
    const Vec3 after = momentum * rotation_matrix({1, scale * spin});
    const Vec3 mean = inverse_inertia * (0.5 * (momentum + after));
    const bool settled = norm_squared(mean - spin) <= 1e-28 * norm_squared(mean);
    spin = mean;
    if (settled) break;
  }
  return unit(orientation * Quaternion{1, scale * spin});
}

}  // namespace scree

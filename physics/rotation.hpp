// Orientations, as unit quaternions.
#pragma once

#include "scree/physics/tensor.hpp"

namespace scree {

struct Quaternion {
  double w = 1;
  Vec3 v;

  bool operator==(const Quaternion&) const = default;
};

// The product rotates by b first, and then by a.
SCREE_INLINE Quaternion operator*(const Quaternion& a, const Quaternion& b) {
  return {a.w * b.w - dot(a.v, b.v), a.w * b.v + b.w * a.v + cross(a.v, b.v)};
}
SCREE_INLINE Quaternion unit(const Quaternion& q) {
  const double scale = 1 / sqrt(q.w * q.w + norm_squared(q.v));
  return {scale * q.w, scale * q.v};
}
// The rotation vector from one orientation to another. It is accurate for small angles only.
SCREE_INLINE Vec3 turn_between(const Quaternion& from, const Quaternion& to) {
  const Quaternion turn = to * Quaternion{from.w, -from.v};
  return copysign(2.0, turn.w) * turn.v;
}
// The quaternion need not have unit length.
SCREE_INLINE Mat3 rotation_matrix(const Quaternion& q) {
  const double s = 2 / (q.w * q.w + norm_squared(q.v));
  const auto [x, y, z] = q.v;
  return {{1 - s * (y * y + z * z), s * (x * y - q.w * z), s * (x * z + q.w * y)},
          {s * (x * y + q.w * z), 1 - s * (x * x + z * z), s * (y * z - q.w * x)},
          {s * (x * z - q.w * y), s * (y * z + q.w * x), 1 - s * (x * x + y * y)}};
}

// A body's position and orientation, which map points between its own frame and the world's.
struct Pose {
  Vec3 position;
  Mat3 rotation;

  SCREE_INLINE Vec3 to_world(Vec3 point) const { return position + rotation * point; }
  SCREE_INLINE Vec3 to_body(Vec3 point) const { return (point - position) * rotation; }
};

}  // namespace scree

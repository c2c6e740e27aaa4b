// Vectors and rotations that are stored as floats, where memory limits a problem. All arithmetic
// is done in doubles, after conversion.
#pragma once

#include "scree/physics/rotation.hpp"

namespace scree {

// NOLINTBEGIN(google-explicit-constructor)
struct Vec3f {
  using Wide = Vec3;

  float x = 0, y = 0, z = 0;

  Vec3f() = default;
  SCREE_INLINE Vec3f(Vec3 v)
      : x(static_cast<float>(v.x)), y(static_cast<float>(v.y)), z(static_cast<float>(v.z)) {}
  SCREE_INLINE operator Vec3() const { return {x, y, z}; }
};

struct Quaternionf {
  using Wide = Quaternion;

  float w = 1;
  Vec3f v;

  Quaternionf() = default;
  SCREE_INLINE Quaternionf(const Quaternion& q) : w(static_cast<float>(q.w)), v(q.v) {}
  SCREE_INLINE operator Quaternion() const { return {w, v}; }
};
// NOLINTEND(google-explicit-constructor)

}  // namespace scree

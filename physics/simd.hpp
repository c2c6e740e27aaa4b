// SIMD vectors of four doubles, for loops over a hull's vertices and faces.
#pragma once

#include "scree/physics/vector.hpp"

namespace scree {

inline constexpr int kSimdWidth = 4;

#ifdef SCREE_DEVICE_COMPILER
struct alignas(32) Simd4 {
  double part[kSimdWidth];

  SCREE_INLINE double& operator[](int lane) { return part[lane]; }
  SCREE_INLINE double operator[](int lane) const { return part[lane]; }
};
SCREE_INLINE Simd4 operator+(Simd4 a, Simd4 b) {
  return {a[0] + b[0], a[1] + b[1], a[2] + b[2], a[3] + b[3]};
}
SCREE_INLINE Simd4 operator*(double s, Simd4 a) { return {s * a[0], s * a[1], s * a[2], s * a[3]}; }
// In each lane: `yes` if a < b, and otherwise `no`.
SCREE_INLINE Simd4 if_less(Simd4 a, Simd4 b, Simd4 yes, Simd4 no) {
  for (int lane = 0; lane < kSimdWidth; ++lane) no[lane] = a[lane] < b[lane] ? yes[lane] : no[lane];
  return no;
}
#else
using Simd4 = double __attribute__((vector_size(32)));
SCREE_INLINE Simd4 if_less(Simd4 a, Simd4 b, Simd4 yes, Simd4 no) { return a < b ? yes : no; }
#endif

SCREE_INLINE Simd4 broadcast4(double value) { return Simd4{value, value, value, value}; }
SCREE_INLINE Simd4 each_min(Simd4 a, Simd4 b) { return if_less(a, b, a, b); }
SCREE_INLINE Simd4 each_max(Simd4 a, Simd4 b) { return if_less(b, a, a, b); }
SCREE_INLINE double least(Simd4 a) { return min(min(a[0], a[2]), min(a[1], a[3])); }
SCREE_INLINE double greatest(Simd4 a) { return max(max(a[0], a[2]), max(a[1], a[3])); }

// The index of the least of `count` values. values(group) gives four at a time, and repeats the
// last value in any lanes that are left over.
template <class Values>
SCREE_INLINE int argmin_in_lanes(int count, const Values& values) {
  Simd4 lows = values(0), index{0, 1, 2, 3}, indices = index;
  for (int group = 1; group * kSimdWidth < count; ++group) {
    const Simd4 next = values(group);
    index = index + broadcast4(kSimdWidth);
    indices = if_less(next, lows, index, indices);
    lows = each_min(next, lows);
  }
  return static_cast<int>(
      least(if_less(broadcast4(least(lows)), lows, broadcast4(count - 1), indices)));
}

struct SimdVec3 {
  Simd4 x, y, z;
};

SCREE_INLINE Simd4 dot(Vec3 a, const SimdVec3& b) { return a.x * b.x + a.y * b.y + a.z * b.z; }

struct SimdPlane {
  SimdVec3 normal;
  Simd4 origin_height;

  SCREE_INLINE Simd4 height(Vec3 point) const { return origin_height + dot(point, normal); }
};

}  // namespace scree

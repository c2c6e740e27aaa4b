// Vectors and axis-aligned boxes in three dimensions.
#pragma once

#include "scree/physics/portable.hpp"

namespace scree {

struct Vec3 {
  double x = 0, y = 0, z = 0;

  SCREE_INLINE double& operator[](int axis) { return axis == 0 ? x : axis == 1 ? y : z; }
  SCREE_INLINE double operator[](int axis) const { return axis == 0 ? x : axis == 1 ? y : z; }
  bool operator==(const Vec3&) const = default;
};

SCREE_INLINE Vec3 operator+(Vec3 a, Vec3 b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
SCREE_INLINE Vec3 operator-(Vec3 a, Vec3 b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
SCREE_INLINE Vec3 operator-(Vec3 a) { return {-a.x, -a.y, -a.z}; }
SCREE_INLINE Vec3 operator*(double s, Vec3 a) { return {s * a.x, s * a.y, s * a.z}; }
SCREE_INLINE Vec3 operator/(Vec3 a, double s) { return (1 / s) * a; }
SCREE_INLINE Vec3& operator+=(Vec3& a, Vec3 b) { return a = a + b; }
SCREE_INLINE Vec3& operator-=(Vec3& a, Vec3 b) { return a = a - b; }

SCREE_INLINE double dot(Vec3 a, Vec3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
SCREE_INLINE Vec3 cross(Vec3 a, Vec3 b) {
  return {a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}
SCREE_INLINE double norm_squared(Vec3 a) { return dot(a, a); }
SCREE_INLINE double norm(Vec3 a) { return sqrt(dot(a, a)); }
// The zero vector stays zero.
SCREE_INLINE Vec3 unit(Vec3 a) {
  const double length = norm(a);
  return length > 0 ? a / length : a;
}
// The part of `a` at right angles to a unit vector.
SCREE_INLINE Vec3 across(Vec3 a, Vec3 direction) { return a - dot(a, direction) * direction; }
SCREE_INLINE Vec3 each_product(Vec3 a, Vec3 b) { return {a.x * b.x, a.y * b.y, a.z * b.z}; }
SCREE_INLINE Vec3 each_min(Vec3 a, Vec3 b) { return {min(a.x, b.x), min(a.y, b.y), min(a.z, b.z)}; }
SCREE_INLINE Vec3 each_max(Vec3 a, Vec3 b) { return {max(a.x, b.x), max(a.y, b.y), max(a.z, b.z)}; }
SCREE_INLINE Vec3 uniform(double value) { return {value, value, value}; }
SCREE_INLINE int longest_axis(Vec3 a) { return a.x >= max(a.y, a.z) ? 0 : a.y >= a.z ? 1 : 2; }

// Empty until something is included.
struct Box {
  Vec3 low{kInfinity, kInfinity, kInfinity};
  Vec3 high{-kInfinity, -kInfinity, -kInfinity};

  SCREE_INLINE bool empty() const { return low.x > high.x || low.y > high.y || low.z > high.z; }
  SCREE_INLINE Vec3 size() const { return high - low; }
  SCREE_INLINE Vec3 centre() const { return 0.5 * (low + high); }
  SCREE_INLINE double volume() const { return empty() ? 0 : size().x * size().y * size().z; }
  SCREE_INLINE void include(Vec3 point) { include(Box{point, point}); }
  SCREE_INLINE void include(const Box& other) {
    low = each_min(low, other.low);
    high = each_max(high, other.high);
  }
  SCREE_INLINE Box grown(double by) const { return {low - uniform(by), high + uniform(by)}; }
  SCREE_INLINE Box shifted(Vec3 by) const { return {low + by, high + by}; }
  SCREE_INLINE bool contains(Vec3 p) const {
    return p.x >= low.x && p.x <= high.x && p.y >= low.y && p.y <= high.y && p.z >= low.z &&
           p.z <= high.z;
  }
  SCREE_INLINE bool meets(const Box& other) const {
    return low.x <= other.high.x && other.low.x <= high.x && low.y <= other.high.y &&
           other.low.y <= high.y && low.z <= other.high.z && other.low.z <= high.z;
  }
  SCREE_INLINE double distance_squared(Vec3 point) const {
    return norm_squared(each_max(each_max(low - point, point - high), {}));
  }
  bool operator==(const Box&) const = default;
};

SCREE_INLINE Box intersection(const Box& a, const Box& b) {
  return {each_max(a.low, b.low), each_min(a.high, b.high)};
}

inline constexpr Box kAllSpace{{-kInfinity, -kInfinity, -kInfinity},
                               {kInfinity, kInfinity, kInfinity}};

}  // namespace scree

// A vector and a scalar that travel together in one vector register: a node's momentum and mass.
#pragma once

#include <Kokkos_Core.hpp>

#include "scree/physics/simd.hpp"

namespace scree::mpm {

struct alignas(32) Vec4 {
  static constexpr int kParts = 4, kScalar = 3;

  Simd4 part;

  SCREE_INLINE Vec3 vector() const { return {part[0], part[1], part[2]}; }
  SCREE_INLINE double scalar() const { return part[3]; }
};

SCREE_INLINE Vec4 vec4(Vec3 vector, double scalar) {
  return {Simd4{vector.x, vector.y, vector.z, scalar}};
}

SCREE_INLINE Vec4 operator+(const Vec4& a, const Vec4& b) { return {a.part + b.part}; }
SCREE_INLINE Vec4 operator-(const Vec4& a, const Vec4& b) { return {a.part + -1.0 * b.part}; }
SCREE_INLINE Vec4 operator*(double s, const Vec4& a) { return {s * a.part}; }
SCREE_INLINE void operator+=(Vec4& a, const Vec4& b) { a = a + b; }

// Adds to a sum that other threads add to as well.
SCREE_INLINE void add_atomically(Vec4& sum, int part, double term) {
  if (term != 0) Kokkos::atomic_add(reinterpret_cast<double*>(&sum) + part, term);
}

// Asks a GPU to bring 128 bytes into its L2 cache. The address must be valid.
SCREE_INLINE void prefetch_on_device([[maybe_unused]] const void* address) {
#ifdef __CUDA_ARCH__
  asm volatile("prefetch.global.L2 [%0];" : : "l"(address));
#endif
}

}  // namespace scree::mpm

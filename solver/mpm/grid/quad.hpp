// A vector and a scalar that travel together in one vector register: a node's momentum and mass.
#pragma once

#include <Kokkos_Core.hpp>

#include "scree/physics/vector.hpp"

namespace scree::mpm {

struct alignas(32) Quad {
  static constexpr int kParts = 4, kScalar = 3;

#ifdef SCREE_DEVICE_COMPILER
  using Parts = double[4];
#else
  using Parts = double __attribute__((vector_size(32)));
#endif
  Parts part;

  SCREE_INLINE Vec3 vector() const { return {part[0], part[1], part[2]}; }
  SCREE_INLINE double scalar() const { return part[3]; }
};

SCREE_INLINE Quad quad(Vec3 vector, double scalar) {
#ifdef SCREE_DEVICE_COMPILER
  return {{vector.x, vector.y, vector.z, scalar}};
#else
  return {Quad::Parts{vector.x, vector.y, vector.z, scalar}};
#endif
}

#ifdef SCREE_DEVICE_COMPILER
SCREE_INLINE Quad operator+(const Quad& a, const Quad& b) {
  return quad(a.vector() + b.vector(), a.scalar() + b.scalar());
}
SCREE_INLINE Quad operator-(const Quad& a, const Quad& b) {
  return quad(a.vector() - b.vector(), a.scalar() - b.scalar());
}
SCREE_INLINE Quad operator*(double s, const Quad& a) {
  return quad(s * a.vector(), s * a.scalar());
}
#else
SCREE_INLINE Quad operator+(const Quad& a, const Quad& b) { return {a.part + b.part}; }
SCREE_INLINE Quad operator-(const Quad& a, const Quad& b) { return {a.part - b.part}; }
SCREE_INLINE Quad operator*(double s, const Quad& a) { return {s * a.part}; }
#endif
SCREE_INLINE void operator+=(Quad& a, const Quad& b) { a = a + b; }

// For a sum that other threads add to as well.
SCREE_INLINE void add_atomically(Quad& sum, int part, double term) {
  if (term != 0) Kokkos::atomic_add(reinterpret_cast<double*>(&sum) + part, term);
}

// Asks a GPU to bring 128 bytes into its L2 cache. The address must be valid.
SCREE_INLINE void prefetch_on_device([[maybe_unused]] const void* address) {
#ifdef __CUDA_ARCH__
  asm volatile("prefetch.global.L2 [%0];" : : "l"(address));
#endif
}

}  // namespace scree::mpm

// A node's values in two fields, side by side. A CPU with AVX-512 then transfers both at the cost
// of one.
#pragma once

#include "scree/solver/mpm/grid/vec4.hpp"

namespace scree::mpm {

#if defined(__AVX512F__) && !defined(SCREE_DEVICE_COMPILER)

struct NodePair {
  using Simd8 = double __attribute__((vector_size(64)));

  Simd8 part;

  SCREE_INLINE Vec4 first() const { return {__builtin_shufflevector(part, part, 0, 1, 2, 3)}; }
  SCREE_INLINE Vec4 second() const { return {__builtin_shufflevector(part, part, 4, 5, 6, 7)}; }
};

SCREE_INLINE NodePair paired(const Vec4& a, const Vec4& b) {
  return {__builtin_shufflevector(a.part, b.part, 0, 1, 2, 3, 4, 5, 6, 7)};
}
SCREE_INLINE NodePair operator+(const NodePair& a, const NodePair& b) { return {a.part + b.part}; }
SCREE_INLINE NodePair operator-(const NodePair& a, const NodePair& b) { return {a.part - b.part}; }
SCREE_INLINE NodePair operator*(double s, const NodePair& a) { return {s * a.part}; }

#else

struct NodePair {
  Vec4 a, b;

  SCREE_INLINE Vec4 first() const { return a; }
  SCREE_INLINE Vec4 second() const { return b; }
};

SCREE_INLINE NodePair paired(const Vec4& a, const Vec4& b) { return {a, b}; }
SCREE_INLINE NodePair operator+(const NodePair& x, const NodePair& y) {
  return {x.a + y.a, x.b + y.b};
}
SCREE_INLINE NodePair operator-(const NodePair& x, const NodePair& y) {
  return {x.a - y.a, x.b - y.b};
}
SCREE_INLINE NodePair operator*(double s, const NodePair& x) { return {s * x.a, s * x.b}; }

#endif

SCREE_INLINE void operator+=(NodePair& a, const NodePair& b) { a = a + b; }

}  // namespace scree::mpm

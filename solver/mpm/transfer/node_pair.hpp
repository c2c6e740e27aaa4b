// A node's values in two fields, side by side. A CPU with AVX-512 then transfers both at the cost
// of one.
#pragma once

#include "scree/solver/mpm/grid/vec4.hpp"

namespace scree::mpm {

#if defined(__AVX512F__) && !defined(SCREE_DEVICE_COMPILER)

// It is no struct, since g++ would copy one in halves through the stack.
using NodePair = double __attribute__((vector_size(64)));

SCREE_INLINE NodePair paired(const Vec4& a, const Vec4& b) {
  return __builtin_shufflevector(a.part, b.part, 0, 1, 2, 3, 4, 5, 6, 7);
}
SCREE_INLINE Vec4 first_of(NodePair x) { return {__builtin_shufflevector(x, x, 0, 1, 2, 3)}; }
SCREE_INLINE Vec4 second_of(NodePair x) { return {__builtin_shufflevector(x, x, 4, 5, 6, 7)}; }

#else

struct NodePair {
  Vec4 a, b;
};

SCREE_INLINE NodePair paired(const Vec4& a, const Vec4& b) { return {a, b}; }
SCREE_INLINE Vec4 first_of(const NodePair& x) { return x.a; }
SCREE_INLINE Vec4 second_of(const NodePair& x) { return x.b; }
SCREE_INLINE NodePair operator+(const NodePair& x, const NodePair& y) {
  return {x.a + y.a, x.b + y.b};
}
SCREE_INLINE NodePair operator-(const NodePair& x, const NodePair& y) {
  return {x.a - y.a, x.b - y.b};
}
SCREE_INLINE NodePair operator*(double s, const NodePair& x) { return {s * x.a, s * x.b}; }
SCREE_INLINE void operator+=(NodePair& x, const NodePair& y) { x = x + y; }

#endif

// For a patch of one field.
SCREE_INLINE Vec4 first_of(const Vec4& node) { return node; }

}  // namespace scree::mpm

// Cheap tests that rule out most of a hull's edges and vertices.
#pragma once

#include <cstdint>

#include "scree/physics/hull.hpp"
#include "scree/physics/segment.hpp"

namespace scree::dem {

// In a large hull several vertices share a bit, which only lets more edges through.
class VertexSet {
 public:
  SCREE_INLINE void add(int vertex) { bits_ |= std::uint64_t{1} << (vertex & 63); }
  SCREE_INLINE bool any() const { return bits_ != 0; }

  // Calls visit(edge) for those that start or end at one of them.
  template <class Visit>
  SCREE_INLINE void each_edge(const Hull& hull, const Visit& visit) {
    if (count_ < 0) list_edges(hull);
    for (int n = 0; n < count_; ++n) visit(edges_[n]);
    for (int e = unlisted_; e < hull.edge_count; ++e) {
      if (meets(hull.edges[e])) visit(e);
    }
  }

 private:
  static constexpr int kListed = 48;

  SCREE_INLINE bool meets(const HullEdge& edge) const {
    return ((bits_ >> (edge.from & 63) | bits_ >> (edge.to & 63)) & 1) != 0;
  }
  // It avoids a branch for each edge, which could not be predicted.
  SCREE_INLINE void list_edges(const Hull& hull) {
    int count = 0, e = 0;
    for (; e < hull.edge_count && count < kListed; ++e) {
      edges_[count] = e;
      count += meets(hull.edges[e]);
    }
    count_ = count;
    unlisted_ = e;
  }

  std::uint64_t bits_ = 0;
  int count_ = -1, unlisted_ = 0;
  int edges_[kListed];
};

// Lower bounds on the distance from a polyhedron to a segment's ends, and to all of it.
struct SegmentGaps {
  double from, to, whole;
};

SCREE_INLINE SegmentGaps gaps_of(const Hull& hull, const Segment& segment) {
  Simd4 from = broadcast4(-kInfinity), to = from, whole = from;
  for (int group = 0; group * kSimdWidth < hull.face_count; ++group) {
    const Simd4 first = hull.face_lanes[group].height(segment.from),
                last = hull.face_lanes[group].height(segment.to);
    from = each_max(from, first);
    to = each_max(to, last);
    whole = each_max(whole, each_min(first, last));
  }
  return {greatest(from), greatest(to), greatest(whole)};
}

SCREE_INLINE double distance_between(const Segment& a, const Segment& b) {
  const bool parallel = norm_squared(cross(a.span(), b.span())) <
                        1e-12 * norm_squared(a.span()) * norm_squared(b.span());
  const Vec3 on_b = b.nearest(a.at(parallel ? 0 : clamp(a.fraction_nearest(b), 0.0, 1.0)));
  return norm(a.nearest(on_b) - on_b);
}

}  // namespace scree::dem

// Line segments, their closest points and their clipping by planes.
#pragma once

#include "scree/physics/vector.hpp"

namespace scree {

struct Segment {
  Vec3 from, to;

  SCREE_INLINE Vec3 span() const { return to - from; }
  SCREE_INLINE Vec3 at(double fraction) const { return from + fraction * span(); }
  // The parameter of the line's closest point. Values from 0 to 1 lie on the segment.
  SCREE_INLINE double fraction_nearest(Vec3 point) const {
    return dot(point - from, span()) / norm_squared(span());
  }
  SCREE_INLINE Vec3 nearest(Vec3 point) const {
    return at(clamp(fraction_nearest(point), 0.0, 1.0));
  }
  // The parameter of the closest approach to another line, which must not be parallel.
  SCREE_INLINE double fraction_nearest(const Segment& other) const {
    const Vec3 normal = cross(span(), other.span());
    return dot(cross(other.from - from, other.span()), normal) / norm_squared(normal);
  }
  // How far a point lies outside this edge of a face that winds anticlockwise about `normal`.
  SCREE_INLINE double beyond(Vec3 point, Vec3 normal) const {
    return dot(point - from, cross(span(), normal)) / norm(span());
  }
};

// The part of a segment that is left after cutting it with planes.
struct Interval {
  double low = 0, high = 1;

  SCREE_INLINE bool empty() const { return low > high; }
  // Keeps what is below a plane, given the heights of the segment's ends above it.
  SCREE_INLINE void keep_below(double at_from, double at_to) {
    if (at_from > 0 && at_to > 0)
      low = kInfinity;
    else if (at_from > 0)
      low = max(low, at_from / (at_from - at_to));
    else if (at_to > 0)
      high = min(high, at_from / (at_from - at_to));
  }
};

}  // namespace scree

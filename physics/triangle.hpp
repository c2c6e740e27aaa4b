// A triangle of the terrain, and a bounding volume for groups of them.
#pragma once

#include "scree/physics/segment.hpp"

namespace scree {

// Edge k runs from corner k to the next.
struct Triangle {
  Vec3 corners[3];
  Vec3 normal;  // towards the air

  SCREE_INLINE Vec3 corner(int k) const { return corners[k == 3 ? 0 : k]; }
  SCREE_INLINE Segment edge(int k) const { return {corner(k), corner(k + 1)}; }
  SCREE_INLINE Vec3 centre() const { return (corners[0] + corners[1] + corners[2]) / 3; }
  SCREE_INLINE double height(Vec3 point) const { return dot(normal, point - corners[0]); }
  // The distance of a point outside the edges, seen along the normal. It is negative inside.
  SCREE_INLINE double beyond(Vec3 point) const {
    double most = -kInfinity;
    for (int k = 0; k < 3; ++k) most = max(most, edge(k).beyond(point, normal));
    return most;
  }
  // The same as beyond(point) > slack, for a slack that is not negative.
  SCREE_INLINE bool misses(Vec3 point, double slack) const {
    for (int k = 0; k < 3; ++k) {
      const Vec3 span = edge(k).span();
      const double out = dot(point - corners[k], cross(span, normal));
      if (out > 0 && square(out) > square(slack) * norm_squared(span)) return true;
    }
    return false;
  }
  // The support function: the greatest value of dot(direction, x) on the triangle.
  SCREE_INLINE double highest(Vec3 direction) const {
    return max(max(dot(direction, corners[0]), dot(direction, corners[1])),
               dot(direction, corners[2]));
  }
  // Does the surface bend away from the air across edge k, by more than round-off?
  SCREE_INLINE bool is_convex(int k, Vec3 next_normal) const {
    constexpr double kFlat = 1e-6;  // rad
    return dot(cross(normal, next_normal), unit(edge(k).span())) > kFlat;
  }
};

SCREE_INLINE Triangle triangle_of(Vec3 a, Vec3 b, Vec3 c) {
  return {{a, b, c}, unit(cross(b - a, c - a))};
}

struct ClosestPoint {
  Vec3 point;
  bool inside, on_boundary;
};

// is_boundary(k) tells whether edge k is an open edge of the surface.
template <class IsBoundary>
SCREE_INLINE ClosestPoint closest_point_on(const Triangle& facet, Vec3 point,
                                           const IsBoundary& is_boundary) {
  if (!facet.misses(point, 0)) return {point - facet.height(point) * facet.normal, true, false};
  ClosestPoint closest{};
  double least = kInfinity;
  for (int k = 0; k < 3; ++k) {
    const Vec3 candidate = facet.edge(k).nearest(point);
    const double distance = norm_squared(point - candidate);
    if (distance * (1 - 1e-12) >= least) continue;
    // Of two edges that meet at the closest point, a boundary edge wins.
    const bool rim = is_boundary(k);
    if (!rim && distance >= least) continue;
    least = distance * (rim ? 1 - 1e-12 : 1);
    closest = {candidate, false, rim};
  }
  return closest;
}

SCREE_INLINE Vec3 closest_point_on(const Triangle& facet, Vec3 point) {
  return closest_point_on(facet, point, [](int) { return false; }).point;
}

// A flat cylinder. It fits a patch of sloping ground far closer than a box does.
struct BoundingDisc {
  Vec3 centre, normal;
  double radius = kInfinity;
  double thickness = 0;  // to either side

  SCREE_INLINE double highest(Vec3 direction) const {
    const double along = dot(direction, normal);
    return dot(direction, centre) + thickness * fabs(along) +
           radius * sqrt(max(1 - along * along, 0.0));
  }
};

// The smallest disc about this axis that holds all the points which each_point(visit) visits.
template <class EachPoint>
BoundingDisc bounding_disc(Vec3 middle, Vec3 normal, const EachPoint& each_point) {
  double low = kInfinity, high = -kInfinity, widest = 0;
  each_point([&](Vec3 point) {
    const double height = dot(point - middle, normal);
    low = min(low, height);
    high = max(high, height);
    widest = max(widest, norm_squared(point - middle) - square(height));
  });
  return {middle + 0.5 * (low + high) * normal, normal, sqrt(widest), 0.5 * (high - low)};
}

}  // namespace scree

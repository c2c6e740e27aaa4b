// GJK: the closest points of two convex hulls, or their least overlap, from a guess at the normal.
//
// The distance comes from the method of Gilbert, Johnson and Keerthi (1988). Hulls that touch are
// first drawn apart along the guess, which can only improve it, so overlap needs no second method.
#pragma once

#include "scree/physics/contact/posed_hull.hpp"

namespace scree {

// All of it is in the second hull's frame.
struct ClosestPoints {
  Vec3 normal;  // towards the first
  double gap;   // m along that; negative where they overlap
  Vec3 anchor_a, anchor_b;
  bool edges_cross = false;
};

SCREE_INLINE double gap_along(const PosedHull& first, const Hull& second, Vec3 normal) {
  return first.lowest(normal) + second.lowest(-normal);
}

namespace detail {

// Up to three vertices of the Minkowski difference, with the barycentric weights of their point
// that is nearest to the origin.
class Simplex {
 public:
  struct Corner {
    Vec3 way, anchor_b;
  };

  SCREE_INLINE explicit Simplex(const Corner& first) : nearest_(first.way) { corners_[0] = first; }
  SCREE_INLINE Vec3 nearest() const { return nearest_; }

  // Returns false if the corner brings it no nearer.
  SCREE_INLINE bool add(const Corner& corner) {
    const Vec3 w = corner.way;
    int kept[2] = {-1, -1};
    double shares[2] = {0, 0}, least = norm_squared(w);
    Vec3 point = w;
    const auto consider = [&](Vec3 place, int i, double s, int j, double t) {
      if (norm_squared(place) >= least) return;
      point = place, least = norm_squared(place);
      kept[0] = i, kept[1] = j, shares[0] = s, shares[1] = t;
    };
    for (int i = 0; i < count_; ++i) {
      const Vec3 one = corners_[i].way - w;
      const double along = -dot(w, one), length = norm_squared(one);
      if (along > 0 && along < length) consider(w + along / length * one, i, along / length, -1, 0);
      for (int j = 0; j < i; ++j) {
        const Vec3 other = corners_[j].way - w, normal = cross(one, other),
                   aside = cross(w, normal);
        const double area = norm_squared(normal), s = dot(other, aside), t = -dot(one, aside);
        if (s > 0 && t > 0 && s + t < area && area > 1e-14 * square(length))
          consider(dot(w, normal) / area * normal, i, s / area, j, t / area);
      }
    }
    if (least >= norm_squared(nearest_)) return false;
    const Corner one = corners_[max(kept[0], 0)], other = corners_[max(kept[1], 0)];
    corners_[0] = corner, corners_[1] = one, corners_[2] = other;
    shares_[0] = shares[0], shares_[1] = shares[1];
    count_ = 1 + (kept[0] >= 0) + (kept[1] >= 0);
    nearest_ = point;
    return true;
  }

  SCREE_INLINE Vec3 anchor_b() const {
    const Vec3 base = corners_[0].anchor_b;
    return base + shares_[0] * (corners_[1].anchor_b - base) +
           shares_[1] * (corners_[2].anchor_b - base);
  }

  SCREE_INLINE bool edges_cross() const {
    Vec3 ours, theirs;
    for (int i = 1; i < count_; ++i) {
      const Vec3 second = corners_[i].anchor_b - corners_[0].anchor_b,
                 first = corners_[i].way - corners_[0].way + second;
      if (norm_squared(first) > norm_squared(ours)) ours = first;
      if (norm_squared(second) > norm_squared(theirs)) theirs = second;
    }
    // The limit scales with the longer edge, so that one of mere round-off crosses nothing.
    return norm_squared(cross(ours, theirs)) >
           1e-8 * square(max(norm_squared(ours), norm_squared(theirs)));
  }

 private:
  Corner corners_[3];
  double shares_[2] = {0, 0};
  int count_ = 1;
  Vec3 nearest_;
};

}  // namespace detail

// `first` is posed in the second's frame, and `gap` is that along the guess. They are drawn apart
// to a `cushion`. Once the gap is known to be wider than `enough`, only it and the normal are set.
SCREE_FUNCTION ClosestPoints gjk_closest_points(const PosedHull& first, const Hull& second,
                                                Vec3 guess, double gap, double cushion,
                                                double enough) {
  constexpr int kMostDraws = 4, kMostCorners = 32;
  constexpr double kSameWay = 0.9999;
  const double rounding = first.hull.rounding + second.rounding;
  for (int draw = 1;; ++draw) {
    const double drawn = max(cushion - gap - rounding, 0.0);
    const Vec3 centre = first.pose.position + drawn * guess;
    const auto corner_along = [&](Vec3 way) {
      const Vec3 theirs = second.lowest_vertex(-way);
      const Vec3 ours = first.pose.rotation * first.hull.lowest_vertex(way * first.pose.rotation);
      return detail::Simplex::Corner{centre + ours - theirs, theirs};
    };
    detail::Simplex simplex(corner_along(guess));
    Vec3 normal;
    for (int n = 1;; ++n) {
      const double distance = norm(simplex.nearest());
      normal = simplex.nearest() / distance;
      const auto corner = corner_along(normal);
      const double at_least = dot(corner.way, normal);
      gap = at_least - drawn * dot(guess, normal) - rounding;
      if (gap > enough) return {normal, gap, {}, {}};
      if (at_least > (1 - 1e-8) * distance || n == kMostCorners || !simplex.add(corner)) break;
    }
    if (drawn == 0 || dot(normal, guess) > kSameWay || draw == kMostDraws) {
      const Vec3 theirs = simplex.anchor_b(), ours = theirs + simplex.nearest() - drawn * guess;
      return {normal, gap, ours - first.hull.rounding * normal, theirs + second.rounding * normal,
              simplex.edges_cross()};
    }
    guess = normal;
  }
}

// The face normal along which the gap is widest, as the separating axis test finds it. It is a safe
// start for GJK. Only one of the hulls may be a sphere.
SCREE_FUNCTION Vec3 best_face_normal(const PosedHull& first, const Hull& second) {
  const Pose here{{}, identity()};
  const PosedHull other{second, here};
  double widest = -kInfinity;
  Vec3 best;
  for (int side = 0; side < 2; ++side) {
    const PosedHull &a = side == 0 ? other : first, &b = side == 0 ? first : other;
    const Vec3 centre = a.pose.to_body(b.pose.position);
    for (int f = 0; f < a.hull.face_count; ++f) {
      const double height = a.hull.faces[f].height(centre);
      if (height - b.hull.inner_radius <= widest) continue;
      const double gap = height + b.hull.lowest(a.normal(f) * b.pose.rotation);
      if (gap > widest) widest = gap, best = side == 0 ? a.normal(f) : -a.normal(f);
    }
  }
  return best;
}

}  // namespace scree

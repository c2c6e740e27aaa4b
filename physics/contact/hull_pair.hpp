// Touches between two convex shapes: the axis that separates them best, and then the outline of
// the faces that meet across it.
#pragma once

#include "scree/physics/contact/contact_point.hpp"
#include "scree/physics/hull.hpp"
#include "scree/physics/rotation.hpp"
#include "scree/physics/segment.hpp"

namespace scree {

struct PosedHull {
  const Hull& hull;
  const Pose& pose;

  SCREE_INLINE Vec3 normal(int face) const { return pose.rotation * hull.faces[face].normal; }
  SCREE_INLINE double lowest(Vec3 direction) const {
    return dot(direction, pose.position) + hull.lowest(direction * pose.rotation);
  }
  SCREE_INLINE Segment to_world(const Segment& s) const {
    return {pose.to_world(s.from), pose.to_world(s.to)};
  }
  SCREE_INLINE Segment to_body(const Segment& s) const {
    return {pose.to_body(s.from), pose.to_body(s.to)};
  }

  // Calls visit(Solid) for each convex part, or for the whole if it has none.
  template <class Visit>
  SCREE_INLINE void each_part(const Visit& visit) const {
    for (int p = 0; p < max(hull.part_count, 1); ++p) {
      const Hull& part = hull.part_count == 0 ? hull : hull.parts[p];
      const Pose place{pose.to_world(part.centre), pose.rotation};
      visit(PosedHull{part, place});
    }
  }
};

SCREE_INLINE Segment edge_of(const Hull& hull, const HullEdge& edge) {
  return {hull.vertices[edge.from], hull.vertices[edge.to]};
}
SCREE_INLINE Segment side_of(const Hull& hull, const HullFace& face, int k) {
  return {hull.corner(face, k), hull.corner(face, k + 1)};
}

namespace detail {

SCREE_FUNCTION bool is_over(const Hull& hull, const HullFace& face, Vec3 point) {
  for (int k = 0; k < face.count; ++k) {
    if (side_of(hull, face, k).beyond(point, face.normal) > 0) return false;
  }
  return true;
}

// Exact everywhere, unlike Hull::convex_clearance.
SCREE_FUNCTION Clearance true_clearance(const Hull& hull, Vec3 point) {
  const Clearance bound = hull.convex_clearance(point);
  if (hull.is_sphere() || bound.distance <= 0) return bound;
  Clearance best{kInfinity, {}};
  for (int f = 0; f < hull.face_count; ++f) {
    const HullFace& face = hull.faces[f];
    if (face.height(point) <= 0) continue;
    if (is_over(hull, face, point)) return {face.height(point), face.normal};
    for (int k = 0; k < face.count; ++k) {
      const Vec3 away = point - side_of(hull, face, k).nearest(point);
      if (norm(away) < best.distance) best = {norm(away), unit(away)};
    }
  }
  return best;
}

SCREE_FUNCTION ContactPoint sphere_touch(const PosedHull& sphere, const PosedHull& other) {
  const Clearance clear = true_clearance(other.hull, other.pose.to_body(sphere.pose.position));
  const Vec3 normal = other.pose.rotation * clear.normal;
  return {sphere.pose.position - sphere.hull.rounding * normal, normal,
          clear.distance - sphere.hull.rounding};
}

struct FaceGap {
  int face = 0;
  double gap = -kInfinity;
};

// The face of `a` that `b` is farthest in front of. It stops at one wider than `enough`.
SCREE_FUNCTION FaceGap widest_face_gap(const PosedHull& a, const PosedHull& b, double enough) {
  const Vec3 centre = a.pose.to_body(b.pose.position);
  FaceGap best;
  for (int f = 0; f < a.hull.face_count && best.gap <= enough; ++f) {
    const double height = a.hull.faces[f].height(centre);
    if (height - b.hull.inner_radius <= best.gap) continue;
    const double gap = height + b.hull.lowest(a.normal(f) * b.pose.rotation);
    if (gap > best.gap) best = {f, gap};
  }
  return best;
}

// Two edges can be nearest only if their arcs on the sphere of normals cross.
SCREE_INLINE bool arcs_cross(Vec3 a, Vec3 b, Vec3 c, Vec3 d) {
  const Vec3 ba = cross(b, a), dc = cross(d, c);
  return dot(c, ba) * dot(d, ba) < 0 && dot(a, dc) * dot(b, dc) < 0 && dot(c, ba) * dot(b, dc) > 0;
}

// The pair of edges with the widest gap, among those of `a` that come near `b` along `towards_b`.
SCREE_FUNCTION ContactPoint widest_edge_gap(const PosedHull& a, const PosedHull& b, Vec3 towards_b,
                                            double margin) {
  const Vec3 axis = towards_b * a.pose.rotation;
  const double near = b.lowest(towards_b) - dot(towards_b, a.pose.position) - margin;
  ContactPoint best{{}, {}, -kInfinity};
  for (int i = 0; i < a.hull.edge_count; ++i) {
    const HullEdge& ours = a.hull.edges[i];
    const Segment own = edge_of(a.hull, ours);
    if (max(dot(axis, own.from), dot(axis, own.to)) < near) continue;
    const Segment first = b.to_body(a.to_world(own));
    const Vec3 left = -a.normal(ours.left) * b.pose.rotation,
               right = -a.normal(ours.right) * b.pose.rotation;
    for (int j = 0; j < b.hull.edge_count; ++j) {
      const HullEdge& theirs = b.hull.edges[j];
      if (!arcs_cross(left, right, b.hull.faces[theirs.left].normal,
                      b.hull.faces[theirs.right].normal))
        continue;
      const Segment second = edge_of(b.hull, theirs);
      Vec3 normal = cross(unit(first.span()), unit(second.span()));
      if (norm_squared(normal) < 1e-10) continue;
      normal = copysign(1.0, dot(normal, second.from)) * unit(normal);
      const double gap = dot(normal, first.from - second.from);
      if (gap <= best.gap) continue;
      const Vec3 point = first.at(clamp(first.fraction_nearest(second), 0.0, 1.0));
      best = {b.pose.to_world(point), b.pose.rotation * normal, gap};
    }
  }
  return best;
}

// Calls emit(point, gap) for what lies over a face of `base`: the other's near edges, cut at the
// face's outline, and those of the face's own corners that lie under the other.
template <class Emit>
SCREE_FUNCTION void outline(const PosedHull& base, int face_index, const PosedHull& other,
                            const ContactMargin& reach, const Emit& emit) {
  const HullFace& face = base.hull.faces[face_index];
  const Vec3 up = base.normal(face_index) * other.pose.rotation;
  const double level = face.height(base.pose.to_body(other.pose.position));
  for (int e = 0; e < other.hull.edge_count; ++e) {
    const Segment own = edge_of(other.hull, other.hull.edges[e]);
    if (level + min(dot(up, own.from), dot(up, own.to)) > reach.margin) continue;
    const Segment edge = base.to_body(other.to_world(own));
    Interval over;
    for (int k = 0; k < face.count && !over.empty(); ++k) {
      const Segment side = side_of(base.hull, face, k);
      over.keep_below(side.beyond(edge.from, face.normal) - reach.skin,
                      side.beyond(edge.to, face.normal) - reach.skin);
    }
    if (over.empty()) continue;
    emit(base.pose.to_world(edge.at(over.low)), face.height(edge.at(over.low)));
    emit(base.pose.to_world(edge.at(over.high)), face.height(edge.at(over.high)));
  }

  const HullFace& facing = other.hull.face_towards(-up);
  for (int k = 0; k < face.count; ++k) {
    const Vec3 point = base.pose.to_world(base.hull.corner(face, k));
    const Vec3 seen = other.pose.to_body(point);
    const double gap = -facing.height(seen) / dot(facing.normal, up);
    if (gap <= reach.margin && is_over(other.hull, facing, seen + gap * up)) emit(point, gap);
  }
}

template <class Emit>
SCREE_FUNCTION void find_convex_touches(const PosedHull& a, const PosedHull& b,
                                        const ContactMargin& reach, const Emit& emit) {
  const auto report = [&](const ContactPoint& touch) {
    if (touch.gap <= reach.margin) emit(touch);
  };
  if (a.hull.is_sphere()) return report(sphere_touch(a, b));
  if (b.hull.is_sphere()) {
    const ContactPoint touch = sphere_touch(b, a);
    return report({touch.point, -touch.normal, touch.gap});
  }

  const FaceGap of_a = widest_face_gap(a, b, reach.margin);
  if (of_a.gap > reach.margin) return;
  const FaceGap of_b = widest_face_gap(b, a, reach.margin);
  if (of_b.gap > reach.margin) return;
  const bool on_a = of_a.gap > of_b.gap;
  const Vec3 normal = on_a ? -a.normal(of_a.face) : b.normal(of_b.face);

  // Faces give a whole outline, which a resting block needs, so they win when it is close.
  constexpr double kNearlyParallel = 0.999;
  const ContactPoint edges = widest_edge_gap(a, b, -normal, reach.margin);
  if (edges.gap > max(of_a.gap, of_b.gap) + 0.5 * reach.skin &&
      dot(edges.normal, normal) < kNearlyParallel) {
    return report(edges);
  }
  outline(on_a ? a : b, on_a ? of_a.face : of_b.face, on_a ? b : a, reach,
          [&](Vec3 point, double gap) { report({point, normal, gap}); });
}

}  // namespace detail

// Calls emit(Touch) in world coordinates. It may report one place more than once.
template <class Emit>
SCREE_FUNCTION void collide_hulls(const PosedHull& a, const PosedHull& b,
                                  const ContactMargin& reach, const Emit& emit) {
  a.each_part([&](const PosedHull& first) {
    b.each_part([&](const PosedHull& second) {
      const double within = first.hull.outer_radius + second.hull.outer_radius + reach.margin;
      if (norm_squared(first.pose.position - second.pose.position) <= square(within))
        detail::find_convex_touches(first, second, reach, emit);
    });
  });
}

}  // namespace scree

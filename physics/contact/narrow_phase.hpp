// The narrow phase between two blocks, for every way of stepping them.
//
// GJK finds the closest points and the normal. If a face lies across that normal, clipping the
// other hull's face against it gives a manifold of up to four points, on which a block can rest.
#pragma once

#include "scree/physics/contact/face_clipping.hpp"
#include "scree/physics/contact/gjk.hpp"
#include "scree/physics/contact/manifold_reduction.hpp"

namespace scree {

// Collides two convex hulls. The first is posed in the frame of the second.
class ConvexCollider {
 public:
  static constexpr int kMaxPoints = 4;

  // Gaps up to `margin` are reported, and those under `skin` count as closed.
  SCREE_INLINE ConvexCollider(const PosedHull& a, const Hull& b, double skin, double margin)
      : a_(a),
        b_(b),
        skin_(skin),
        margin_(margin),
        size_(min(a.hull.inner_radius, b.inner_radius)) {}

  // Starts from an axis and the gap along it. That gap may narrow by `closing` before the next
  // call.
  SCREE_INLINE void collide(Vec3 axis, double gap, double closing, bool seeks_time_of_impact) {
    const bool has_faces = !a_.hull.is_sphere() && !b_.is_sphere();
    for (bool is_last = !has_faces;; is_last = true) {
      const ClosestPoints closest = gjk_closest_points(a_, b_, axis, gap, skin_, margin_);
      normal = closest.normal;
      if (closest.gap > margin_) return;
      // A contact that only grazes a vertex or an edge has no clear normal, and would trip a block
      // that slides over a joint. It is left out until it overlaps, unless it is about to go deep.
      // While it is open, it still bounds the time of impact.
      const bool is_flat = has_faces && clip_faces(closest);
      if (count == 0 && (!has_faces || (closest.edges_cross && !is_flat) ||
                         closest.gap - closing < -0.25 * size_ ||
                         (seeks_time_of_impact && closest.gap > skin_))) {
        normal = closest.normal;
        points[count++] = {a_.pose.to_body(closest.anchor_a), closest.anchor_b};
      }
      // GJK finds the least overlap only near its axis, so a deep one is checked against the faces.
      if (is_last || closest.gap > (count == 0 ? -0.25 : -4) * skin_) return;
      axis = best_face_normal(a_, b_);
      gap = gap_along(a_, b_, axis);
      if (gap < closest.gap + 0.1 * skin_) return;
      count = 0;
    }
  }

  Vec3 normal;  // It is in the frame of b, and points to a. Without points it separates them.
  struct Anchors {
    Vec3 a, b;  // Each is in the frame of its own hull.
  } points[kMaxPoints];
  int count = 0;

 private:
  // Returns false if neither hull has a face across the normal.
  SCREE_INLINE bool clip_faces(const ClosestPoints& closest) {
    constexpr double kNearlyParallel = 0.999;
    const Vec3 down = -normal * a_.pose.rotation;
    const HullFace &face_a = a_.hull.face_towards(down), &face_b = b_.face_towards(normal);
    const double fit_a = dot(face_a.normal, down), fit_b = dot(face_b.normal, normal);
    if (max(fit_a, fit_b) < kNearlyParallel) return false;

    const bool on_a = fit_a > fit_b + 1e-9;
    const HullFace& reference = on_a ? face_a : face_b;
    const Pose incident = on_a ? Pose{a_.pose.to_body({}), transpose(a_.pose.rotation)} : a_.pose;
    ContactPoint found[kMaxPoints];
    ManifoldReducer<ContactPoint, kMaxPoints> manifold(found, size_);
    clip_to_face(on_a ? a_.hull : b_, reference, {on_a ? b_ : a_.hull, incident},
                 on_a ? a_.pose.to_body(closest.anchor_b) : closest.anchor_a, 0.5 * skin_,
                 [&](Vec3 point) {
                   const double gap = reference.height(point);
                   if (gap <= margin_) manifold.add({point, {}, gap});
                 });
    normal = on_a ? -(a_.pose.rotation * reference.normal) : reference.normal;
    for (; count < manifold.count(); ++count) {
      const Vec3 on_reference = found[count].point - found[count].gap * reference.normal,
                 on_incident = incident.to_body(found[count].point);
      points[count] =
          on_a ? Anchors{on_reference, on_incident} : Anchors{on_incident, on_reference};
    }
    return true;
  }

  const PosedHull& a_;
  const Hull& b_;
  double skin_, margin_, size_;
};

// Collides all convex parts of two blocks without a cached axis, and calls emit(ContactPoint) in
// the world's frame.
template <class Emit>
SCREE_FUNCTION void collide_hulls(const PosedHull& first, const PosedHull& second,
                                  const ContactMargin& margins, const Emit& emit) {
  first.each_part([&](const PosedHull& a) {
    second.each_part([&](const PosedHull& b) {
      const Vec3 centre = b.pose.to_body(a.pose.position);
      if (norm_squared(centre) > square(a.hull.outer_radius + b.hull.outer_radius + margins.margin))
        return;
      const Pose relative{centre, transpose(b.pose.rotation) * a.pose.rotation};
      const PosedHull posed{a.hull, relative};
      Vec3 axis = norm_squared(centre) > 0 ? unit(centre) : Vec3{0, 0, 1};
      if (gap_along(posed, b.hull, axis) > margins.margin) return;
      if (!a.hull.is_sphere() || !b.hull.is_sphere()) axis = best_face_normal(posed, b.hull);
      ConvexCollider collider(posed, b.hull, margins.skin, margins.margin);
      collider.collide(axis, gap_along(posed, b.hull, axis), margins.margin - margins.skin,
                       margins.slope > 0);
      for (int n = 0; n < collider.count; ++n) {
        const auto& [on_a, on_b] = collider.points[n];
        emit(ContactPoint{a.pose.to_world(on_a), b.pose.rotation * collider.normal,
                          dot(relative.to_world(on_a) - on_b, collider.normal)});
      }
    });
  });
}

}  // namespace scree

// Clips the incident face of one hull against the sides of a reference face of another, by the
// method of Sutherland and Hodgman (1974).
#pragma once

#include "scree/physics/contact/posed_hull.hpp"

namespace scree {

// Of the faces that meet at a point on the hull, the one that looks most towards `direction`.
SCREE_INLINE const HullFace& face_at(const Hull& hull, Vec3 point, Vec3 direction) {
  const Simd4 on_it = broadcast4(-1e-6 * hull.inner_radius);
  return hull.faces[argmin_in_lanes(hull.face_count, [&](int group) {
    const SimdPlane& planes = hull.face_lanes[group];
    return dot(-direction, planes.normal) +
           if_less(planes.height(point), on_it, broadcast4(3), broadcast4(0));
  })];
}

// Calls emit(point) for each corner of the clipped polygon, in the frame of `base`. The incident
// face is the other hull's at `near`. The sides of `face` are moved in by `inset`.
template <class Emit>
SCREE_FUNCTION void clip_to_face(const Hull& base, const HullFace& face, const PosedHull& other,
                                 Vec3 near, double inset, const Emit& emit) {
  constexpr int kMostCorners = 24;
  const HullFace& facing =
      face_at(other.hull, other.pose.to_body(near), -face.normal * other.pose.rotation);
  // An array of Vec3 would be set to zero first.
  double corners[2][kMostCorners][3];
  int count = 0, now = 0;
  const auto get = [&](int k) {
    return Vec3{corners[now][k][0], corners[now][k][1], corners[now][k][2]};
  };
  const auto append = [&](int list, int& size, Vec3 point) {
    if (size == kMostCorners) return;
    double* corner = corners[list][size++];
    corner[0] = point.x, corner[1] = point.y, corner[2] = point.z;
  };
  for (int k = 0; k < facing.count; k += 1 + facing.count / (kMostCorners - 4))
    append(now, count, other.pose.to_world(other.hull.corner(facing, k)));

  for (int k = 0; k < face.count && count > 0; ++k) {
    const Segment side = side_of(base, face, k);
    const Vec3 out = cross(side.span(), face.normal);
    const double limit = dot(out, side.from) - inset * norm(out);
    int kept = 0;
    Vec3 last = get(count - 1);
    double was = dot(out, last) - limit;
    for (int c = 0; c < count; ++c) {
      const Vec3 point = get(c);
      const double is = dot(out, point) - limit;
      if ((is > 0) != (was > 0)) append(1 - now, kept, last + was / (was - is) * (point - last));
      if (is <= 0) append(1 - now, kept, point);
      last = point, was = is;
    }
    count = kept, now = 1 - now;
  }
  for (int c = 0; c < count; ++c) emit(get(c));
}

}  // namespace scree

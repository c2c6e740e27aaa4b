// A hull at a place in the world.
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

}  // namespace scree

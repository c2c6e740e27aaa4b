// The narrow phase between a block and the stem of a tree, which is an upright cylinder.
#pragma once

#include "scree/physics/contact/posed_hull.hpp"
#include "scree/physics/plan.hpp"

namespace scree {

struct Stem {
  Vec2 place;
  double radius = 0;
  double height = 0;
  double capacity = 0;  // J that it absorbs before it breaks
};

// Rock on bark. No source: it decides little beside the place of the hit.
inline constexpr double kStemFriction = 0.5;

// Calls emit(ContactPoint). A cylinder meets a polyhedron first at an edge, whose ends count too.
template <class Emit>
SCREE_FUNCTION void collide_stem(const PosedHull& block, const Stem& stem, double margin,
                                 const Emit& emit) {
  const Hull& hull = block.hull;
  const auto report = [&](Vec3 point) {
    const Vec2 away = plan(point) - stem.place;
    const double gap = norm(away) - stem.radius - hull.rounding;
    const Vec3 normal = unit(at_height(away, 0));
    if (gap <= margin && norm(away) > 0)
      emit(ContactPoint{point - hull.rounding * normal, normal, gap});
  };
  if (hull.is_sphere()) return report(block.pose.position);
  for (int e = 0; e < hull.edge_count; ++e) {
    const Segment edge = block.to_world(edge_of(hull, hull.edges[e]));
    const Vec2 span = plan(edge.span());
    const double along = dot(stem.place - plan(edge.from), span) / max(dot(span, span), 1e-300);
    report(edge.at(clamp(along, 0.0, 1.0)));
  }
}

// Whether the stem lies deeper in the block's outline than a contact would let it. It has then been
// broken, or the block has started or landed on it.
SCREE_FUNCTION bool encloses(const PosedHull& block, const Stem& stem) {
  constexpr double kDeepest = 0.03;  // m
  ContactPoint nearest{{}, {1, 0, 0}, kInfinity};
  collide_stem(block, stem, kInfinity, [&](const ContactPoint& contact) {
    if (contact.gap < nearest.gap) nearest = contact;
  });
  return block.lowest(nearest.normal) - dot(plan(nearest.normal), stem.place) <=
         max(stem.radius - kDeepest, 0.0);
}

}  // namespace scree

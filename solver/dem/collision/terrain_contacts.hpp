// The narrow phase between a block and the terrain.
//
// A convex block first meets a surface in one of three ways: its vertex on a facet, its edge across
// a convex edge, or its face on a convex vertex. Testing only those pairs of features avoids the
// spurious contacts at internal edges, so the result does not depend on how a plane is
// triangulated.
#pragma once

#include "scree/solver/dem/collision/conservative_advancement.hpp"
#include "scree/solver/dem/collision/hull_features.hpp"
#include "scree/solver/terrain/terrain_view.hpp"

namespace scree::dem {

struct TerrainQuery {
  const TerrainView& terrain;
  ContactMargin margins;
  bool has_bumps = false;
  std::uint64_t ground_seed = 0;
};

// Collides one convex part with one facet, in world coordinates. A candidate that the listener
// accepts() is checked in full, and passed to its add_contact(). A place may be reported twice.
template <class Listener>
class FacetCollider {
 public:
  SCREE_INLINE FacetCollider(const PosedHull& part, int f, const Triangle& facet,
                             const TerrainQuery& query, Listener& listener)
      : part_(part),
        hull_(part.hull),
        terrain_(query.terrain),
        f_(f),
        facet_(facet),
        query_(query),
        margins_(query.margins),
        listener_(listener) {}

  // Only those vertices that come within `near` of the facet's plane, now or at the `end` of the
  // substep, can touch it, and only edges that start at one.
  SCREE_FUNCTION void find(const Pose& end, double near) const {
    const Vec3 up = facet_.normal * part_.pose.rotation, end_up = facet_.normal * end.rotation;
    const double level = facet_.height(part_.pose.position),
                 end_level = facet_.height(end.position);
    VertexSet low;
    for (int first = 0; first < hull_.vertex_count; first += kSimdWidth) {
      const SimdVec3& vertices = hull_.vertex_lanes[first / kSimdWidth];
      const Simd4 lowest = each_min(broadcast4(level) + dot(up, vertices),
                                    broadcast4(end_level) + dot(end_up, vertices));
      if (least(lowest) > near + hull_.rounding) continue;
      for (int v = first; v < min(first + kSimdWidth, hull_.vertex_count); ++v) {
        if (lowest[v - first] > near + hull_.rounding) continue;
        low.add(v);
        if (level > 0) vertex_on(v);
      }
    }
    for (int k = 0; k < 3 && low.any(); ++k) {
      if (!terrain_.is_exposed(f_, facet_, k)) continue;
      hull_.is_sphere() ? sphere_on_edge(k) : hull_on_edge(k, low, end, near);
    }
  }

  // A vertex over a bump meets the facet as if it were lower by the bump's height.
  SCREE_INLINE void vertex_on(int v) const {
    const Vec3 vertex = part_.pose.to_world(hull_.vertices[v]);
    Vec3 normal = facet_.normal, tip = vertex - hull_.rounding * normal;
    double gap = facet_.height(tip);
    if (query_.has_bumps && f_ > kNoFacet) {
      const Noise bump =
          terrain_.ground_at(terrain_.piece(f_), vertex).bump_at(plan(vertex), query_.ground_seed);
      tip.z -= bump.value;
      gap -= bump.value * normal.z;
      normal -= at_height(normal.z * bump.gradient, 0);
      gap /= norm(normal);
      normal = unit(normal);
    }
    if (facet_.misses(tip, margins_.slack(gap))) return;
    const ContactPoint contact{vertex - hull_.rounding * normal, normal, gap};
    if (!listener_.accepts(contact) ||
        (is_deep(gap) && terrain_.distance_seen_from(f_, tip) > 0.7 * gap))
      return;
    report(contact);
  }

  // The corner is in the part's frame.
  SCREE_FUNCTION void face_on_corner(int k, Vec3 corner) const {
    const Clearance clear = hull_.convex_clearance(corner);
    const ContactPoint contact{facet_.corner(k), -(part_.pose.rotation * clear.normal),
                               clear.distance};
    if (listener_.accepts(contact) && is_convex_vertex(k, contact.normal, contact.gap))
      report(contact);
  }

  // Both edges are in the part's frame.
  SCREE_INLINE void edge_across(int k, const Segment& terrain_edge, const HullEdge& edge) const {
    const Segment own = edge_of(hull_, edge);
    const Vec3 out = cross(own.span(), terrain_edge.span()), apart = terrain_edge.from - own.from;
    const double area = norm_squared(out);
    if (area < 1e-8 * norm_squared(own.span()) * norm_squared(terrain_edge.span())) return;
    const Vec3 turned = (-1 / area) * cross(apart, out);
    const double on_own = dot(turned, terrain_edge.span()),
                 on_terrain_edge = dot(turned, own.span());
    const double gap = fabs(dot(out, apart)) / sqrt(area);
    const auto miss = [&](const Segment& segment, double fraction) {
      return square(max(fabs(fraction - 0.5) - 0.5, 0.0)) * norm_squared(segment.span());
    };
    const double missed = max(miss(own, on_own), miss(terrain_edge, on_terrain_edge));
    // No slack is wider than that of an overlap.
    if (missed <= square(margins_.slack(-gap)))
      edges_meet(k, terrain_edge, edge, out / sqrt(area), on_terrain_edge, missed);
  }

 private:
  // A block that slides over a fold of a sheet must not trip on the inside of that fold.
  SCREE_INLINE void report(const ContactPoint& contact) const {
    if (terrain_.sheet(f_) != 0 && terrain_.distance_seen_from(f_, part_.pose.position) < 0) return;
    listener_.add_contact(contact, terrain_.piece(f_));
  }

  // A deep overlap needs a check, since a vertex beside a ledge is also below the plane of its top.
  SCREE_INLINE bool is_deep(double gap) const { return gap < -4 * margins_.skin; }

  // The sine by which a contact's normal may leave the normal cone of its feature. A block turns
  // while it closes a gap, so a wider gap allows more. A sphere looks the same however it turns.
  SCREE_INLINE double normal_tolerance(double gap) const {
    return hull_.is_sphere() ? 1e-6 : min(0.01 + 2 * margins_.slack(gap) / hull_.inner_radius, 0.5);
  }

  // Whether the terrain falls away on both sides from a plane through this edge.
  SCREE_FUNCTION bool is_convex_edge(int k, Vec3 normal, double gap) const {
    const Segment edge = facet_.edge(k);
    const auto falls = [&](const Triangle& side) {
      return dot(unit(across(side.centre() - edge.from, unit(edge.span()))), normal) <=
             normal_tolerance(gap);
    };
    if (!falls(facet_)) return false;
    const int next = terrain_.neighbour(f_, k);
    return next == kNoFacet || falls(terrain_.triangle(next));
  }

  // Whether it falls away all around from a plane through this vertex. The fan is walked both ways.
  SCREE_FUNCTION bool is_convex_vertex(int k, Vec3 normal, double gap) const {
    constexpr int kLongestFan = 64;
    const Vec3 peak = facet_.corner(k);
    const double most_lean = normal_tolerance(gap);
    for (int turn = 0; turn <= 2; turn += 2) {
      int f = f_;
      for (int walked = 0; walked < kLongestFan && f != kNoFacet; ++walked) {
        const Triangle facet = f == f_ ? facet_ : terrain_.triangle(f);
        int at_peak = -1;
        for (int c = 0; c < 3; ++c) {
          const Vec3 spoke = facet.corners[c] - peak;
          const double rise = dot(spoke, normal), length_squared = norm_squared(spoke);
          if (length_squared <= square(margins_.skin))
            at_peak = c;
          else if (rise > 0 && square(rise) > square(most_lean) * length_squared)
            return false;
        }
        f = at_peak < 0 ? kNoFacet : terrain_.neighbour(f, (at_peak + turn) % 3);
        if (f == f_) return true;
      }
    }
    return true;
  }

  SCREE_FUNCTION void sphere_on_edge(int k) const {
    const Segment edge = facet_.edge(k);
    const double fraction = edge.fraction_nearest(part_.pose.position);
    const Vec3 point = edge.at(clamp(fraction, 0.0, 1.0));
    const Vec3 normal = unit(part_.pose.position - point);
    const double gap = norm(part_.pose.position - point) - hull_.rounding;
    if (gap > margins_.margin) return;
    const bool at_end = fraction <= 0 || fraction >= 1;
    if (at_end ? is_convex_vertex(fraction <= 0 ? k : k + 1, normal, gap)
               : is_convex_edge(k, normal, gap))
      report({point, normal, gap});
  }

  SCREE_FUNCTION void hull_on_edge(int k, VertexSet& low, const Pose& end, double near) const {
    const Segment edge = part_.to_body(facet_.edge(k));
    const SegmentGaps gaps = gaps_of(hull_, edge);
    if (gaps.whole > margins_.margin) return;
    // As the block sees it, no point of the edge moves farther than one of its ends.
    const Segment last = PosedHull{hull_, end}.to_body(facet_.edge(k));
    const double from = norm(last.from - edge.from) + near, to = norm(last.to - edge.to) + near;
    if (gaps.whole > max(from, to)) return;
    if (gaps.from <= from) face_on_corner(k, edge.from);
    if (gaps.to <= to) face_on_corner(k + 1, edge.to);
    low.each_edge(hull_, [&](int e) { edge_across(k, edge, hull_.edges[e]); });
  }

  // `out` is normal to both edges. `missed` is the square of the distance by which the crossing
  // lies beyond their ends.
  SCREE_FUNCTION void edges_meet(int k, const Segment& terrain_edge, const HullEdge& edge, Vec3 out,
                                 double on_terrain_edge, double missed) const {
    const Segment own = edge_of(hull_, edge);
    const Vec3 left = hull_.faces[edge.left].normal, right = hull_.faces[edge.right].normal;
    out = copysign(1.0, dot(out, left + right)) * out;
    const double gap = dot(out, terrain_edge.from - own.from);
    if (fabs(gap) > margins_.margin + (gap < 0 ? hull_.inner_radius : 0)) return;
    const Vec3 aside = cross(own.span(), out);
    const double leaning = max(dot(left, aside), -dot(right, aside));
    if (missed > square(margins_.slack(gap)) ||
        (leaning > 0 && square(leaning) > square(normal_tolerance(gap)) * norm_squared(own.span())))
      return;

    const Vec3 point = terrain_edge.at(clamp(on_terrain_edge, 0.0, 1.0));
    const ContactPoint contact{part_.pose.to_world(point), -(part_.pose.rotation * out), gap};
    if (!listener_.accepts(contact) || !is_convex_edge(k, contact.normal, gap)) return;
    // Where they truly overlap that deep, one of the two is well inside the other's body.
    if (is_deep(gap) && hull_.convex_clearance(point).distance > 0.3 * gap &&
        terrain_.distance_seen_from(f_, part_.pose.to_world(own.nearest(point))) > 0.3 * gap)
      return;
    report(contact);
  }

  const PosedHull& part_;
  const Hull& hull_;
  const TerrainView& terrain_;
  int f_;
  const Triangle& facet_;
  const TerrainQuery& query_;
  const ContactMargin& margins_;
  Listener& listener_;
};

// Finds the contacts that the block may make along its sweep. The listener may shorten that sweep.
template <class Listener>
SCREE_FUNCTION void collide_terrain(const PosedHull& block, SweptHull& swept,
                                    const TerrainQuery& query, Listener& listener) {
  const double size = block.hull.outer_radius;
  query.terrain.search(
      block.pose.position, square(swept.horizon()),
      [&](double distance_squared, const BoundingDisc& disc) {
        return swept.is_clear(distance_squared) ||
               (is_worth_testing(disc, block.hull) &&
                swept.is_clear(disc, disc.centre, disc.radius < size));
      },
      [&](int f, const Triangle& facet) {
        const Vec3 centre = facet.centre();
        const int back = query.terrain.back(f);
        if (swept.is_clear(facet, centre,
                           norm_squared(facet.corners[0] - centre) < square(1.5 * size)) ||
            (back != kNoFacet && swept.is_clear(query.terrain.triangle(back), centre, false)))
          return;
        swept.stop_clear();
        query.terrain.each_side(f, facet, [&](int side, const Triangle& face) {
          block.each_part([&](const PosedHull& part) {
            const Pose& end = swept.end();
            FacetCollider<Listener>(part, side, face, query, listener)
                .find({end.to_world(part.hull.centre), end.rotation}, swept.within_reach());
          });
        });
      });
}

struct GapTest {
  double least_gap;
  bool found = false;

  SCREE_INLINE bool accepts(const ContactPoint& contact) const {
    return !found && contact.gap < least_gap;
  }
  SCREE_INLINE void add_contact(const ContactPoint& contact, int /*piece*/) {
    found = found || accepts(contact);
  }
};

// Whether any gap between the block and the terrain is less than `least_gap`. The terrain's bumps
// count only if their greatest height is given.
SCREE_OUTLINED bool comes_within(const PosedHull& block, const TerrainView& terrain, double skin,
                                 double least_gap, double bumps = 0, std::uint64_t seed = 0) {
  const SweptMotion still;
  const double margin = max(least_gap, skin) + bumps;
  SweptHull swept(block, still, 0, margin);
  GapTest gaps{least_gap};
  collide_terrain(block, swept, {terrain, {margin, skin, 0}, bumps > 0, seed}, gaps);
  return gaps.found;
}

struct OverlapTest {
  ContactPoint deepest{};

  SCREE_INLINE bool accepts(const ContactPoint& contact) const { return contact.gap < deepest.gap; }
  SCREE_INLINE void add_contact(const ContactPoint& contact, int /*piece*/) {
    if (accepts(contact)) deepest = contact;
  }
};

// Its gap is 0 if the block does not overlap the terrain.
SCREE_OUTLINED ContactPoint deepest_overlap(const PosedHull& block, const TerrainView& terrain,
                                            double skin) {
  const SweptMotion still;
  SweptHull swept(block, still, 0, skin);
  OverlapTest overlaps;
  collide_terrain(block, swept, {terrain, {skin, skin, 0}}, overlaps);
  return overlaps.deepest;
}

}  // namespace scree::dem

// Touches between a block and the terrain.
//
// A convex block first meets a surface in one of three ways: its vertex on a facet, its edge across
// a convex edge, or its face on a convex vertex. Looking for just those, rather than colliding with
// each triangle, gives the same touches however a plane is cut into triangles.
#pragma once

#include "scree/solver/dem/collision/conservative_advancement.hpp"
#include "scree/solver/dem/collision/hull_features.hpp"
#include "scree/solver/terrain/terrain_view.hpp"

namespace scree::dem {

struct TerrainQuery {
  const TerrainView& terrain;
  ContactMargin reach;
  bool has_bumps = false;
  std::uint64_t bump_seed = 0;
};

// Between one convex part and one facet, in world coordinates. If sink.matters(Touch), it is
// checked in full and passed to sink.take(Touch, piece). One place may come more than once.
template <class Sink>
class FacetCollider {
 public:
  SCREE_INLINE FacetCollider(const PosedHull& part, int f, const Triangle& facet,
                             const TerrainQuery& probe, Sink& sink)
      : part_(part),
        hull_(part.hull),
        terrain_(probe.terrain),
        f_(f),
        facet_(facet),
        query_(probe),
        reach_(probe.reach),
        sink_(sink) {}

  // Only vertices that come within `near` of the facet's plane, now or at the `end` of the substep,
  // can touch it, and only edges that start at one.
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
    Vec3 normal = facet_.normal, probe = vertex - hull_.rounding * normal;
    double gap = facet_.height(probe);
    if (query_.has_bumps && f_ > kNoFacet) {
      const Noise bump =
          terrain_.ground_at(terrain_.piece(f_), vertex).bump_at(plan(vertex), query_.bump_seed);
      probe.z -= bump.value;
      gap -= bump.value * normal.z;
      normal -= at_height(normal.z * bump.gradient, 0);
      gap /= norm(normal);
      normal = unit(normal);
    }
    if (facet_.misses(probe, reach_.slack(gap))) return;
    const ContactPoint touch{vertex - hull_.rounding * normal, normal, gap};
    if (!sink_.matters(touch) ||
        (is_deep(gap) && terrain_.distance_seen_from(f_, probe) > 0.7 * gap))
      return;
    report(touch);
  }

  // The corner is in the part's frame.
  SCREE_FUNCTION void face_on_corner(int k, Vec3 corner) const {
    const Clearance clear = hull_.convex_clearance(corner);
    const ContactPoint touch{facet_.corner(k), -(part_.pose.rotation * clear.normal),
                             clear.distance};
    if (sink_.matters(touch) && is_peak(k, touch.normal, touch.gap)) report(touch);
  }

  // Both edges are in the part's frame.
  SCREE_INLINE void edge_across(int k, const Segment& ridge, const HullEdge& edge) const {
    const Segment own = edge_of(hull_, edge);
    const Vec3 out = cross(own.span(), ridge.span()), apart = ridge.from - own.from;
    const double area = norm_squared(out);
    if (area < 1e-8 * norm_squared(own.span()) * norm_squared(ridge.span())) return;
    const Vec3 turned = (-1 / area) * cross(apart, out);
    const double on_own = dot(turned, ridge.span()), on_ridge = dot(turned, own.span());
    const double gap = fabs(dot(out, apart)) / sqrt(area);
    const auto miss = [&](const Segment& segment, double fraction) {
      return square(max(fabs(fraction - 0.5) - 0.5, 0.0)) * norm_squared(segment.span());
    };
    const double missed = max(miss(own, on_own), miss(ridge, on_ridge));
    // No slack is wider than that of an overlap.
    if (missed <= square(reach_.slack(-gap)))
      edges_meet(k, ridge, edge, out / sqrt(area), on_ridge, missed);
  }

 private:
  // A block that slides over a fold of a sheet must not trip on the inside of that fold.
  SCREE_INLINE void report(const ContactPoint& touch) const {
    if (terrain_.sheet(f_) != 0 && terrain_.distance_seen_from(f_, part_.pose.position) < 0) return;
    sink_.take(touch, terrain_.piece(f_));
  }

  // A deeper overlap may be an illusion, such as a vertex beside a ledge and below its top.
  SCREE_INLINE bool is_deep(double gap) const { return gap < -4 * reach_.skin; }

  // The sine by which a surface may lean into a touch that is still reported. A block turns while
  // it closes a gap, so wider gaps allow more. A sphere looks the same however it turns.
  SCREE_INLINE double lean(double gap) const {
    return hull_.is_sphere() ? 1e-6 : min(0.01 + 2 * reach_.slack(gap) / hull_.inner_radius, 0.5);
  }

  // Does the terrain fall away from a plane through this edge, on both sides?
  SCREE_FUNCTION bool is_ridge(int k, Vec3 normal, double gap) const {
    const Segment edge = facet_.edge(k);
    const auto falls = [&](const Triangle& side) {
      return dot(unit(across(side.centre() - edge.from, unit(edge.span()))), normal) <= lean(gap);
    };
    if (!falls(facet_)) return false;
    const int next = terrain_.neighbour(f_, k);
    return next == kNoFacet || falls(terrain_.triangle(next));
  }

  // Does it fall away from a plane through this corner, all around? Walks the fan both ways.
  SCREE_FUNCTION bool is_peak(int k, Vec3 normal, double gap) const {
    constexpr int kLongestFan = 64;
    const Vec3 peak = facet_.corner(k);
    const double most_lean = lean(gap);
    for (int turn = 0; turn <= 2; turn += 2) {
      int f = f_;
      for (int walked = 0; walked < kLongestFan && f != kNoFacet; ++walked) {
        const Triangle facet = f == f_ ? facet_ : terrain_.triangle(f);
        int at_peak = -1;
        for (int c = 0; c < 3; ++c) {
          const Vec3 spoke = facet.corners[c] - peak;
          const double rise = dot(spoke, normal), length_squared = norm_squared(spoke);
          if (length_squared <= square(reach_.skin))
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
    if (gap > reach_.margin) return;
    const bool at_end = fraction <= 0 || fraction >= 1;
    if (at_end ? is_peak(fraction <= 0 ? k : k + 1, normal, gap) : is_ridge(k, normal, gap))
      report({point, normal, gap});
  }

  SCREE_FUNCTION void hull_on_edge(int k, VertexSet& low, const Pose& end, double near) const {
    const Segment edge = part_.to_body(facet_.edge(k));
    const SegmentGaps gaps = gaps_of(hull_, edge);
    if (gaps.whole > reach_.margin) return;
    // As the block sees it, no point of the edge moves farther than one of its ends.
    const Segment last = PosedHull{hull_, end}.to_body(facet_.edge(k));
    const double from = norm(last.from - edge.from) + near, to = norm(last.to - edge.to) + near;
    if (gaps.whole > max(from, to)) return;
    if (gaps.from <= from) face_on_corner(k, edge.from);
    if (gaps.to <= to) face_on_corner(k + 1, edge.to);
    low.each_edge(hull_, [&](int e) { edge_across(k, edge, hull_.edges[e]); });
  }

  // `out` is square to both, and `missed` is the square of how far they pass from each other's
  // ends.
  SCREE_FUNCTION void edges_meet(int k, const Segment& ridge, const HullEdge& edge, Vec3 out,
                                 double on_ridge, double missed) const {
    const Segment own = edge_of(hull_, edge);
    const Vec3 left = hull_.faces[edge.left].normal, right = hull_.faces[edge.right].normal;
    out = copysign(1.0, dot(out, left + right)) * out;
    const double gap = dot(out, ridge.from - own.from);
    if (fabs(gap) > reach_.margin + (gap < 0 ? hull_.inner_radius : 0)) return;
    const Vec3 aside = cross(own.span(), out);
    const double leaning = max(dot(left, aside), -dot(right, aside));
    if (missed > square(reach_.slack(gap)) ||
        (leaning > 0 && square(leaning) > square(lean(gap)) * norm_squared(own.span())))
      return;

    const Vec3 point = ridge.at(clamp(on_ridge, 0.0, 1.0));
    const ContactPoint touch{part_.pose.to_world(point), -(part_.pose.rotation * out), gap};
    if (!sink_.matters(touch) || !is_ridge(k, touch.normal, gap)) return;
    // Where they truly overlap that deep, one of the two is well inside the other's body.
    if (is_deep(gap) && hull_.convex_clearance(point).distance > 0.3 * gap &&
        terrain_.distance_seen_from(f_, part_.pose.to_world(own.nearest(point))) > 0.3 * gap)
      return;
    report(touch);
  }

  const PosedHull& part_;
  const Hull& hull_;
  const TerrainView& terrain_;
  int f_;
  const Triangle& facet_;
  const TerrainQuery& query_;
  const ContactMargin& reach_;
  Sink& sink_;
};

// Those that the block may make on its course, which the sink may narrow or shorten.
template <class Sink>
SCREE_FUNCTION void collide_terrain(const PosedHull& block, SweptHull& course,
                                    const TerrainQuery& probe, Sink& sink) {
  const double size = block.hull.outer_radius;
  probe.terrain.search(
      block.pose.position, square(course.horizon()),
      [&](double distance_squared, const BoundingDisc& disc) {
        return course.is_clear(distance_squared) ||
               (is_worth_testing(disc, block.hull) &&
                course.is_clear(disc, disc.centre, disc.radius < size));
      },
      [&](int f, const Triangle& facet) {
        const Vec3 centre = facet.centre();
        const int back = probe.terrain.back(f);
        if (course.is_clear(facet, centre,
                            norm_squared(facet.corners[0] - centre) < square(1.5 * size)) ||
            (back != kNoFacet && course.is_clear(probe.terrain.triangle(back), centre, false)))
          return;
        course.note_touch();
        probe.terrain.each_side(f, facet, [&](int side, const Triangle& face) {
          block.each_part([&](const PosedHull& part) {
            const Pose& end = course.end();
            FacetCollider<Sink>(part, side, face, probe, sink)
                .find({end.to_world(part.hull.centre), end.rotation}, course.within_reach());
          });
        });
      });
}

struct NarrowGaps {
  double least_gap;
  bool found = false;

  SCREE_INLINE bool matters(const ContactPoint& touch) const {
    return !found && touch.gap < least_gap;
  }
  SCREE_INLINE void take(const ContactPoint& touch, int /*piece*/) {
    found = found || matters(touch);
  }
};

// Does any gap between the block, as it lies, and the bare terrain fall short of `least_gap`?
SCREE_OUTLINED bool comes_within(const PosedHull& block, const TerrainView& terrain, double skin,
                                 double least_gap) {
  const Motion still;
  const double margin = max(least_gap, skin);
  SweptHull course(block, still, 0, margin);
  NarrowGaps gaps{least_gap};
  collide_terrain(block, course, {terrain, {margin, skin, 0}}, gaps);
  return gaps.found;
}

// With the closed faces of a box, from inside. Calls emit(Touch, axis).
template <class Emit>
SCREE_FUNCTION void collide_walls(const PosedHull& block, const Box& closed,
                                  const ContactMargin& reach, const Emit& emit) {
  const Hull& hull = block.hull;
  for (int face = 0; face < 6; ++face) {
    const int axis = face / 2;
    Vec3 normal;
    normal[axis] = face % 2 == 0 ? 1 : -1;
    const double level = normal[axis] * (block.pose.position[axis] -
                                         (face % 2 == 0 ? closed.low : closed.high)[axis]);
    if (level > hull.outer_radius + reach.margin) continue;
    for (int v = 0; v < hull.vertex_count; ++v) {
      const Vec3 arm = block.pose.rotation * hull.vertices[v] - hull.rounding * normal;
      const double gap = level + dot(normal, arm);
      if (gap <= reach.margin) emit(ContactPoint{block.pose.position + arm, normal, gap}, axis);
    }
  }
}

}  // namespace scree::dem

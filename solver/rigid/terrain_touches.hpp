// Touches between a block and the terrain.
//
// A convex block first meets a surface in one of three ways: its vertex on a facet, its edge across
// a convex edge, or its face on a convex vertex. Looking for just those, rather than colliding with
// each triangle, gives the same touches however a plane is cut into triangles.
#pragma once

#include "scree/physics/contact/hull_pair.hpp"
#include "scree/solver/terrain/surface.hpp"

namespace scree::rigid {

// Calls emit(Touch, ground index) in world coordinates. It may report one place more than once.
template <class Emit>
class TerrainTouches {
 public:
  SCREE_FUNCTION TerrainTouches(const Solid& block, const Surface& terrain, const Reach& reach,
                                const Emit& emit)
      : block_(block), hull_(block.hull), terrain_(terrain), reach_(reach), emit_(emit) {}

  SCREE_FUNCTION void find() const {
    terrain_.near(block_.pose.position, hull_.outer_radius + reach_.margin, [&](int f) {
      const Facet& facet = terrain_.facets[f];
      const Vec3 up = facet.normal * block_.pose.rotation;
      const double level = terrain_.height(facet, block_.pose.position);
      if (level + hull_.lowest(up) > reach_.margin) return;
      if (level > 0) vertices_on(facet, up, level);
      for (int k = 0; k < 3; ++k) {
        if (!facet.exposed[k]) continue;
        hull_.is_sphere() ? sphere_on_edge(f, k) : hull_on_edge(f, k);
      }
    });
  }

 private:
  // A deeper overlap may be an illusion, such as a vertex beside a ledge and below its top.
  SCREE_INLINE bool is_deep(double gap) const { return gap < -4 * reach_.skin; }

  // The sine by which a surface may lean into a touch that is still reported. A block turns while
  // it closes a gap, so wider gaps allow more. A sphere looks the same however it turns.
  SCREE_INLINE double lean(double gap) const {
    return hull_.is_sphere() ? 1e-6 : min(0.01 + 2 * reach_.slack(gap) / hull_.inner_radius, 0.5);
  }

  SCREE_FUNCTION void vertices_on(const Facet& facet, Vec3 up, double level) const {
    for (int v = 0; v < hull_.vertex_count; ++v) {
      const double gap = level + dot(up, hull_.vertices[v]) - hull_.rounding;
      if (gap > reach_.margin) continue;
      const Vec3 point = block_.pose.to_world(hull_.vertices[v]) - hull_.rounding * facet.normal;
      if (terrain_.beyond(facet, point) > reach_.slack(gap)) continue;
      if (is_deep(gap) && terrain_.sound(point).distance > 0.7 * gap) continue;
      emit_({point, facet.normal, gap}, facet.ground);
    }
  }

  // Does the terrain fall away from a plane through this edge, on both sides?
  SCREE_FUNCTION bool is_ridge(const Facet& facet, int k, Vec3 normal, double gap) const {
    const Segment edge = terrain_.edge(facet, k);
    const auto falls = [&](const Facet& side) {
      return dot(unit(across(terrain_.centre(side) - edge.from, unit(edge.span()))), normal) <=
             lean(gap);
    };
    return falls(facet) &&
           (facet.neighbour[k] == Facet::kRim || falls(terrain_.facets[facet.neighbour[k]]));
  }

  // Does it fall away from a plane through this corner, all around? Walks the fan both ways.
  SCREE_FUNCTION bool is_peak(int start, int k, Vec3 normal, double gap) const {
    constexpr int kLongestFan = 64;
    const Vec3 peak = terrain_.corner(terrain_.facets[start], k);
    for (int turn = 0; turn <= 2; turn += 2) {
      int f = start;
      for (int walked = 0; walked < kLongestFan && f != Facet::kRim; ++walked) {
        const Facet& facet = terrain_.facets[f];
        f = Facet::kRim;
        for (int c = 0; c < 3; ++c) {
          const Vec3 spoke = terrain_.corner(facet, c) - peak;
          if (norm(spoke) <= reach_.skin)
            f = facet.neighbour[(c + turn) % 3];
          else if (dot(unit(spoke), normal) > lean(gap))
            return false;
        }
        if (f == start) return true;
      }
    }
    return true;
  }

  SCREE_FUNCTION void sphere_on_edge(int f, int k) const {
    const Facet& facet = terrain_.facets[f];
    const Segment edge = terrain_.edge(facet, k);
    const double fraction = edge.fraction_nearest(block_.pose.position);
    const Vec3 point = edge.at(clamp(fraction, 0.0, 1.0));
    const Vec3 normal = unit(block_.pose.position - point);
    const double gap = norm(block_.pose.position - point) - hull_.rounding;
    if (gap > reach_.margin) return;
    const bool at_end = fraction <= 0 || fraction >= 1;
    if (at_end ? is_peak(f, fraction <= 0 ? k : k + 1, normal, gap)
               : is_ridge(facet, k, normal, gap)) {
      emit_({point, normal, gap}, facet.ground);
    }
  }

  SCREE_FUNCTION void hull_on_edge(int f, int k) const {
    const Facet& facet = terrain_.facets[f];
    const Segment edge = block_.to_body(terrain_.edge(facet, k));
    Interval near;
    for (int face = 0; face < hull_.face_count; ++face) {
      near.keep_below(hull_.faces[face].height(edge.from) - reach_.margin,
                      hull_.faces[face].height(edge.to) - reach_.margin);
      if (near.empty()) return;
    }
    if (near.low == 0) face_on_corner(f, k, edge.from);
    if (near.high == 1) face_on_corner(f, k + 1, edge.to);
    for (int e = 0; e < hull_.edge_count; ++e) edge_across(facet, k, edge, hull_.edges[e]);
  }

  SCREE_FUNCTION void face_on_corner(int f, int k, Vec3 corner) const {
    const Clearance clear = hull_.clearance(corner);
    const Vec3 normal = -(block_.pose.rotation * clear.normal);
    if (is_peak(f, k, normal, clear.distance)) {
      emit_({block_.pose.to_world(corner), normal, clear.distance}, terrain_.facets[f].ground);
    }
  }

  // Both edges are in the block's frame.
  SCREE_FUNCTION void edge_across(const Facet& facet, int k, const Segment& ridge,
                                  const HullEdge& edge) const {
    const Segment own = edge_of(hull_, edge);
    const Vec3 left = hull_.faces[edge.left].normal, right = hull_.faces[edge.right].normal;
    Vec3 out = cross(own.span(), ridge.span());
    const double lengths = norm_squared(own.span()) * norm_squared(ridge.span());
    if (norm_squared(out) < 1e-8 * lengths) return;
    out = copysign(1.0, dot(out, left + right)) * unit(out);
    const double gap = dot(out, ridge.from - own.from);
    if (fabs(gap) > reach_.margin + (gap < 0 ? hull_.inner_radius : 0)) return;

    const Vec3 along = unit(own.span());
    if (max(dot(out, cross(left, along)), dot(out, cross(along, right))) > lean(gap)) return;
    const double on_own = own.fraction_nearest(ridge), on_ridge = ridge.fraction_nearest(own);
    const auto misses = [&](const Segment& segment, double fraction) {
      return (fabs(fraction - 0.5) - 0.5) * norm(segment.span()) > reach_.slack(gap);
    };
    if (misses(own, on_own) || misses(ridge, on_ridge)) return;

    const Vec3 point = ridge.at(clamp(on_ridge, 0.0, 1.0)), normal = -(block_.pose.rotation * out);
    if (!is_ridge(facet, k, normal, gap)) return;
    if (is_deep(gap) && hull_.clearance(point).distance > 0.3 * gap) return;
    emit_({block_.pose.to_world(point), normal, gap}, facet.ground);
  }

  const Solid& block_;
  const Hull& hull_;
  const Surface& terrain_;
  const Reach& reach_;
  const Emit& emit_;
};

template <class Emit>
SCREE_FUNCTION void find_terrain_touches(const Solid& block, const Surface& terrain,
                                         const Reach& reach, const Emit& emit) {
  TerrainTouches<Emit>(block, terrain, reach, emit).find();
}

// With the closed faces of a box, from inside. Calls emit(Touch, axis).
template <class Emit>
SCREE_FUNCTION void find_wall_touches(const Solid& block, const Box& closed, const Reach& reach,
                                      const Emit& emit) {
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
      if (gap <= reach.margin) emit(Touch{block.pose.position + arm, normal, gap}, axis);
    }
  }
}

}  // namespace scree::rigid

// The shape that a block collides with, in its own frame about its centre of mass.
#pragma once

#include "scree/physics/simd.hpp"

namespace scree {

struct HullFace {
  Vec3 normal;    // outward, of unit length
  double offset;  // dot(normal, x) on the face
  int first;      // its corners are Hull::corners[first, first + count), anticlockwise from outside
  int count;

  SCREE_INLINE double height(Vec3 point) const { return dot(normal, point) - offset; }
};

// Seen from outside and going from vertex `from` to vertex `to`, face `left` is on the left.
struct HullEdge {
  int from, to, left, right;
};

struct Clearance {
  double distance;  // negative inside
  Vec3 normal;      // the way out
};

// A polyhedron, or a sphere: one vertex, no faces, and a rounding.
struct Hull {
  const Vec3* vertices;
  const HullFace* faces;
  const HullEdge* edges;
  const int* corners;
  const SimdVec3* vertex_lanes;  // the last is repeated to fill the lanes
  const SimdPlane* face_lanes;   // likewise
  int vertex_count, face_count, edge_count;
  double rounding;      // m
  double inner_radius;  // m, the nearest face
  double outer_radius;  // m, the farthest vertex
  double swing;         // m by which a turn of a radian may bring it nearer to a plane

  // A block with hollow sides collides as its convex parts, which this hull only bounds.
  const Hull* parts;
  int part_count;
  Vec3 centre;       // of a part, in the block's frame
  double thickness;  // m, the least width of the whole block

  SCREE_INLINE bool is_sphere() const { return face_count == 0; }
  SCREE_INLINE Vec3 corner(const HullFace& face, int k) const {
    return vertices[corners[face.first + (k == face.count ? 0 : k)]];
  }

  // The least value of dot(direction, x) in the hull, for a unit direction.
  SCREE_INLINE double lowest(Vec3 direction) const {
    Simd4 lows = dot(direction, vertex_lanes[0]);
    for (int group = 1; group * kSimdWidth < vertex_count; ++group)
      lows = each_min(lows, dot(direction, vertex_lanes[group]));
    return least(lows) - rounding;
  }

  // The vertex that has that value.
  SCREE_INLINE Vec3 lowest_vertex(Vec3 direction) const {
    return vertices[argmin_in_lanes(
        vertex_count, [&](int group) { return dot(direction, vertex_lanes[group]); })];
  }
  SCREE_INLINE const HullFace& face_towards(Vec3 direction) const {
    return faces[argmin_in_lanes(
        face_count, [&](int group) { return dot(-direction, face_lanes[group].normal); })];
  }

  // Exact inside and over a face. Outside an edge or a vertex the distance is too small.
  SCREE_FUNCTION Clearance convex_clearance(Vec3 point) const {
    if (is_sphere()) {
      const double distance = norm(point);
      return {distance - rounding, distance > 0 ? point / distance : Vec3{0, 0, 1}};
    }
    Simd4 highs = broadcast4(-kInfinity), index{0, 1, 2, 3}, indices = index;
    for (int group = 0; group * kSimdWidth < face_count;
         ++group, index = index + broadcast4(kSimdWidth)) {
      const Simd4 heights = face_lanes[group].height(point);
      indices = if_less(highs, heights, index, indices);
      highs = each_max(highs, heights);
    }
    const double distance = greatest(highs);
    const double first =
        least(if_less(highs, broadcast4(distance), broadcast4(face_count - 1), indices));
    return {distance, faces[static_cast<int>(first)].normal};
  }

  // The same, from the nearest part.
  SCREE_FUNCTION Clearance clearance(Vec3 point) const {
    if (part_count == 0) return convex_clearance(point);
    Clearance nearest{kInfinity, {}};
    for (int p = 0; p < part_count; ++p) {
      const Clearance clear = parts[p].convex_clearance(point - parts[p].centre);
      if (clear.distance < nearest.distance) nearest = clear;
    }
    return nearest;
  }
};

}  // namespace scree

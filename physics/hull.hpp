// The convex shape that a block collides with, in its own frame about its centre of mass.
#pragma once

#include "scree/physics/vector.hpp"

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
  int vertex_count, face_count, edge_count;
  double rounding;      // m
  double inner_radius;  // m, the nearest face
  double outer_radius;  // m, the farthest vertex

  SCREE_INLINE bool is_sphere() const { return face_count == 0; }
  SCREE_INLINE Vec3 corner(const HullFace& face, int k) const {
    return vertices[corners[face.first + (k == face.count ? 0 : k)]];
  }

  // The least value of dot(direction, x) in the hull, for a unit direction.
  SCREE_FUNCTION double lowest(Vec3 direction) const {
    double least = kInfinity;
    for (int v = 0; v < vertex_count; ++v) least = min(least, dot(direction, vertices[v]));
    return least - rounding;
  }

  // Exact inside and over a face. Outside an edge or a vertex the distance is too small.
  SCREE_FUNCTION Clearance clearance(Vec3 point) const {
    if (is_sphere()) {
      const double distance = norm(point);
      return {distance - rounding, distance > 0 ? point / distance : Vec3{0, 0, 1}};
    }
    int nearest = 0;
    double distance = -kInfinity;
    for (int f = 0; f < face_count; ++f) {
      if (const double height = faces[f].height(point); height > distance) {
        distance = height;
        nearest = f;
      }
    }
    return {distance, faces[nearest].normal};
  }
};

}  // namespace scree

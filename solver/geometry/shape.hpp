// The shape of a block: what it collides with, what it weighs, and what it looks like.
#pragma once

#include <span>
#include <vector>

#include "scree/physics/hull.hpp"
#include "scree/physics/tensor.hpp"
#include "scree/solver/geometry/triangle_mesh.hpp"

namespace scree {

struct MassProperties {
  double volume = 0;  // m3
  Vec3 centre;
  Mat3 inertia;  // m5, about the centre, for unit density
};

// Exact for the solid inside a closed mesh with outward normals. An empty one is bad input.
MassProperties mass_properties(const TriangleMesh& closed);

// Coplanar faces are merged, so a box has six faces and twelve edges.
struct ConvexPolyhedron {
  std::vector<Vec3> vertices;
  std::vector<HullFace> faces;
  std::vector<HullEdge> edges;
  std::vector<int> corners;

  std::span<const int> corners_of(const HullFace& face) const {
    return std::span(corners).subspan(face.first, face.count);
  }
};

// One part of the convex decomposition of a concave block.
struct ConvexPart {
  Vec3 centre;              // its own centroid, seen from the block's centre of mass
  ConvexPolyhedron hull;    // about that centroid
  double inner_radius = 0;  // m, from there to its nearest face
  double outer_radius = 0;  // m, and to its farthest vertex
};

// Everything is about the centre of mass, in the axes that the shape was given in.
struct Shape {
  ConvexPolyhedron hull;    // of a sphere: its centre alone
  double rounding = 0;      // m, a sphere's radius
  double inner_radius = 0;  // m, to the hull's nearest face
  double outer_radius = 0;  // m, to its farthest vertex
  double thickness = 0;     // m, the hull's least width across any of its faces
  double volume = 0;        // m3, of the closed surface, which may be less than the hull's
  Mat3 inertia;             // m5, for unit density
  Vec3 given_centre;        // where the centre of mass was in the given coordinates
  TriangleMesh surface;     // for display
  // If there are any, the block collides as these, and `hull` only bounds them.
  std::vector<ConvexPart> parts;
};

// The shape has the mass of what a closed, oriented surface holds, and collides as its hull.
Shape shape_of_surface(TriangleMesh surface);
// The convex hull of the points, as a solid.
Shape shape_of_points(std::span<const Vec3> points);
// Unlike the two above, this needs no Qhull.
Shape shape_of_convex(const ConvexPolyhedron& hull);

// Replaces the hull, and the radii and the thickness with it.
void set_hull(Shape& shape, ConvexPolyhedron hull);

// Multiplies every length by the factor, `given_centre` included.
Shape scaled(const Shape& shape, double factor);

}  // namespace scree

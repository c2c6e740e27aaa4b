// Building, measuring, transforming and clipping convex polyhedra.
#pragma once

#include "scree/solver/geometry/shape.hpp"

namespace scree {

// Each point x goes to factor x + shift, for a positive factor.
ConvexPolyhedron transformed(ConvexPolyhedron hull, double factor, Vec3 shift = {});

TriangleMesh surface_of(const ConvexPolyhedron& hull);

// The least distance from the plane of a face to the vertex farthest behind it.
double least_width(const ConvexPolyhedron& hull);

double volume_of(const ConvexPolyhedron& hull);
Vec3 centroid_of(const ConvexPolyhedron& hull);

// The face above which the point lies highest. For a point inside, that is the nearest face.
const HullFace& face_towards(const ConvexPolyhedron& hull, Vec3 point);
// The distance to the plane of that face. It is negative outside.
double depth_in(const ConvexPolyhedron& hull, Vec3 point);
// The distance to the nearest face, edge or vertex. It is zero inside.
double distance_to(const ConvexPolyhedron& hull, Vec3 point);
// The distance from the origin to the farthest vertex.
double bounding_radius(const ConvexPolyhedron& hull);

// Makes a part, about its own centroid, from a hull in the block's frame.
ConvexPart as_part(ConvexPolyhedron hull);

struct Plane {
  Vec3 point;
  Vec3 normal;  // of unit length

  double height(Vec3 x) const { return dot(normal, x - point); }
  Plane flipped() const { return {point, -normal}; }
};

// The part below the plane. It has no faces if nothing is left.
ConvexPolyhedron clipped(const ConvexPolyhedron& hull, const Plane& plane);

ConvexPolyhedron polyhedron_of(const Box& box);
// Finds the edges from the faces. Returns whether those form a closed 2-manifold.
bool link_edges(ConvexPolyhedron& hull);

// The result is a closed 2-manifold whose vertices are some of the points. Faces that are coplanar
// to a millionth of the size are merged. Points that span no volume are bad input.
ConvexPolyhedron convex_hull(std::span<const Vec3> points);

}  // namespace scree

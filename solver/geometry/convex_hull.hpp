#pragma once

#include <span>

#include "scree/solver/geometry/shape.hpp"

namespace scree {

// A closed 2-manifold whose vertices are some of the points. Faces that are coplanar to a
// millionth of the size are merged. Points that span no volume are bad input.
ConvexPolyhedron convex_hull(std::span<const Vec3> points);

TriangleMesh surface_of(const ConvexPolyhedron& hull);

// The least distance from the plane of a face to the vertex farthest behind it.
double least_width(const ConvexPolyhedron& hull);

}  // namespace scree

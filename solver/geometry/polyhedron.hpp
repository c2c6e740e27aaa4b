// Measuring and moving a convex polyhedron.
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

// The face over which the point is highest: for a point inside, the nearest.
const HullFace& face_towards(const ConvexPolyhedron& hull, Vec3 point);
// To the nearest face. It is negative outside.
double depth_in(const ConvexPolyhedron& hull, Vec3 point);
// To the nearest face, edge or vertex. It is zero inside.
double distance_to(const ConvexPolyhedron& hull, Vec3 point);
// From the origin to the farthest vertex.
double bounding_radius(const ConvexPolyhedron& hull);

// From a hull in the block's frame.
ConvexPart as_part(ConvexPolyhedron hull);

}  // namespace scree

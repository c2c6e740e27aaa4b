#pragma once

#include <span>

#include "scree/solver/geometry/triangle_mesh.hpp"

namespace scree {

// Along the normal of a polygon of the mesh's vertices, and as long as its area.
Vec3 polygon_area_vector(const TriangleMesh& mesh, std::span<const int> corners);

// Adds triangles that cover such a polygon, convex or not, and are wound as it is.
void add_polygon(TriangleMesh& mesh, std::span<const int> corners);

}  // namespace scree

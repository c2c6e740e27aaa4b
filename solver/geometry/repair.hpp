// From triangles as scanners and editors leave them to what the solver needs.
#pragma once

#include <optional>
#include <span>

#include "scree/solver/core/errors.hpp"
#include "scree/solver/geometry/shape.hpp"
#include "scree/solver/geometry/triangle_mesh.hpp"

namespace scree {

// Along the normal of a polygon of the mesh's vertices, and as long as its area.
Vec3 polygon_area_vector(const TriangleMesh& mesh, std::span<const int> corners);

// Adds triangles that cover such a polygon, convex or not, and are wound as it is.
void add_polygon(TriangleMesh& mesh, std::span<const int> corners);

// Welded and wound, without degenerate triangles. Pin holes are filled, with a warning.
TriangleMesh repair_terrain(TriangleMesh soup, const Warn& warn);

// The solid inside the surface once its small holes are filled. Nothing, if it is really open.
std::optional<Shape> repair_solid(TriangleMesh& soup, const Warn& warn);

// The solid inside the surface once its small holes are filled, or its convex hull if it is really
// open. Either comes with a warning.
Shape repair_rock(TriangleMesh soup, const Warn& warn);

}  // namespace scree

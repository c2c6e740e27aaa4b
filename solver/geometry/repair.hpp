// Mesh repair: from a triangle soup, as scanners and editors leave it, to what the solver needs.
#pragma once

#include <optional>
#include <span>

#include "scree/solver/core/errors.hpp"
#include "scree/solver/geometry/shape.hpp"

namespace scree {

// Merges vertices that lie within the tolerance, then drops the triangles that have collapsed or
// that repeat another.
void weld(TriangleMesh& mesh, double tolerance);

// The normal of a polygon of the mesh's vertices, scaled by its area.
Vec3 polygon_area_vector(const TriangleMesh& mesh, std::span<const int> corners);

// Triangulates such a polygon, convex or not, by ear clipping, and keeps its orientation.
void add_polygon(TriangleMesh& mesh, std::span<const int> corners);

// The result is welded and oriented, without slivers. Pin holes are filled, with a warning.
TriangleMesh repair_terrain(TriangleMesh soup, const Warn& warn);

// The solid inside the surface once its small holes are filled, or nothing if it stays open.
std::optional<Shape> repair_solid(TriangleMesh& soup, const Warn& warn);

// As repair_solid(), but an open surface becomes its convex hull, with a warning.
Shape repair_rock(TriangleMesh soup, const Warn& warn);

// The places where an edge of the welded mesh passes through one of its triangles. The repairs
// above do not mend those.
std::vector<Vec3> find_self_intersections(const TriangleMesh& mesh);

}  // namespace scree

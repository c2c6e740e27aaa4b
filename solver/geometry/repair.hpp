// From triangles as scanners and editors leave them to what the solver needs.
#pragma once

#include <optional>

#include "scree/solver/core/errors.hpp"
#include "scree/solver/geometry/shape.hpp"

namespace scree {

// Welded and wound, without degenerate triangles. Pin holes are filled, with a warning.
TriangleMesh repair_terrain(TriangleMesh soup, const Warn& warn);

// The solid inside the surface once its small holes are filled. Nothing, if it is really open.
std::optional<Shape> repair_solid(TriangleMesh& soup, const Warn& warn);

// The solid inside the surface once its small holes are filled, or its convex hull if it is really
// open. Either comes with a warning.
Shape repair_rock(TriangleMesh soup, const Warn& warn);

}  // namespace scree

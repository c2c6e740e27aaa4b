// Where to cut a solid so that the hulls of its two sides hold the least.
#pragma once

#include <optional>

#include "scree/solver/geometry/cut_solid.hpp"
#include "scree/solver/geometry/shape.hpp"

namespace scree {

// The best of some tens of planes, if any leaves both hulls that inner radius. Of equally good
// planes, one that takes a crease away is preferred. `hull` is the solid's.
std::optional<Plane> best_splitting_plane(const CutSolid& solid, const ConvexPolyhedron& hull,
                                          double least_inner_radius);

}  // namespace scree

#pragma once

#include <optional>

#include "scree/solver/geometry/triangle_mesh.hpp"

namespace scree {

// A place where an edge of the welded mesh passes through one of its triangles, if there is any.
std::optional<Vec3> find_self_intersection(const TriangleMesh& mesh);

}  // namespace scree

#pragma once

#include <span>

#include "scree/solver/geometry/triangle_mesh.hpp"

namespace scree {

// The surface on which values on a regular grid are 0, with the air on their negative side. x runs
// fastest, and the nodes lie at whole coordinates from 0.
TriangleMesh isosurface(std::span<const float> values, std::array<int, 3> size);

}  // namespace scree

// The surface on which a function is zero.
#pragma once

#include "scree/solver/geometry/triangle_mesh.hpp"
#include "scree/survey/cloud.hpp"
#include "scree/survey/crew.hpp"

namespace scree::survey {

// Positive in the air, and NaN where the surface must end. Threads call it at once.
using Level = std::function<double(Vec3, Neighbours& scratch)>;

// Marching cubes that follow the surface from the seeds, so that the cost goes with its area.
TriangleMesh march(const Level& level, double cell, std::span<const Vec3> seeds, const Crew& crew);

}  // namespace scree::survey

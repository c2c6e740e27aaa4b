// The surface on which a function is zero.
#pragma once

#include "scree/solver/geometry/triangle_mesh.hpp"
#include "scree/survey/point_cloud.hpp"
#include "scree/survey/workers.hpp"

namespace scree::survey {

// Positive in the air, and NaN where the surface must end. Threads call it at once.
using ImplicitFunction = std::function<double(Vec3, Neighbours& scratch)>;

// Marching cubes that follow the surface from the seeds, so that the cost goes with its area.
TriangleMesh marching_cubes(const ImplicitFunction& level, double cell, std::span<const Vec3> seeds,
                            const Workers& workers);

}  // namespace scree::survey

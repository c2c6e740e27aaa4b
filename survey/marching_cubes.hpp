// Marching cubes (Lorensen and Cline 1987), which mesh the surface on which a function is zero.
#pragma once

#include "scree/solver/geometry/triangle_mesh.hpp"
#include "scree/survey/point_cloud.hpp"
#include "scree/survey/workers.hpp"

namespace scree::survey {

// It is positive in the air, and NaN where the surface must end. It must be thread-safe.
using ImplicitFunction = std::function<double(Vec3, Neighbours& scratch)>;

// The cubes follow the surface from the seeds, so the cost grows with its area alone.
TriangleMesh marching_cubes(const ImplicitFunction& level, double cell, std::span<const Vec3> seeds,
                            const Workers& workers);

}  // namespace scree::survey

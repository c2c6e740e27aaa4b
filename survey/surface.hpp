// Surface reconstruction: from a scan to a terrain mesh.
#pragma once

#include "scree/solver/geometry/triangle_mesh.hpp"
#include "scree/survey/imls_surface.hpp"

namespace scree::survey {

// Fills in the lengths that were not given.
io::MeshSettings settled(io::MeshSettings settings, const PointCloud& cloud);

// The normals point into the air. It is bad input if nothing is dense enough to be meshed.
TriangleMesh mesh_surface(const PointCloud& cloud, const io::MeshSettings& settled,
                          const NormalGuide& guide, const Workers& workers);

}  // namespace scree::survey

// From a scan to a terrain mesh.
#pragma once

#include "scree/solver/geometry/triangle_mesh.hpp"
#include "scree/survey/skin.hpp"

namespace scree::survey {

// With every length chosen.
io::MeshSettings settled(io::MeshSettings settings, const Cloud& cloud);

// Wound with the air outside. It is bad input if nothing is dense enough to be meshed.
TriangleMesh mesh_surface(const Cloud& cloud, const io::MeshSettings& settled, const Guide& guide,
                          const Crew& crew);

}  // namespace scree::survey

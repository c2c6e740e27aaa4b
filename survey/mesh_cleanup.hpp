// Tidies a mesh from marching cubes.
#pragma once

#include "scree/solver/geometry/triangle_mesh.hpp"

namespace scree::survey {

// The triangles of each part that hangs together by edges, among those that are chosen.
std::vector<std::vector<int>> connected_components(const TriangleMesh& mesh,
                                                   const std::vector<int>& twins,
                                                   const std::vector<bool>& chosen);
// Without unused vertices.
TriangleMesh part_of(const TriangleMesh& mesh, const std::vector<int>& triangles);
double area_of(const TriangleMesh& mesh, const std::vector<int>& triangles);

// Leaves no edge with more than two triangles, and no hole of a few sides.
void mend_topology(TriangleMesh& mesh);

// Slides the vertices along the surface, towards triangles of equal sides. The rim stays.
void smooth_tangentially(TriangleMesh& mesh);

}  // namespace scree::survey

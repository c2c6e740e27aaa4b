// Tidies a mesh from marching cubes.
#pragma once

#include "scree/solver/geometry/triangle_mesh.hpp"

namespace scree::survey {

// Lists the triangles of each component that is connected by edges, among those that are chosen.
std::vector<std::vector<int>> connected_components(const TriangleMesh& mesh,
                                                   const std::vector<int>& twins,
                                                   const std::vector<bool>& chosen);
// The mesh of these triangles alone, without unused vertices.
TriangleMesh part_of(const TriangleMesh& mesh, const std::vector<int>& triangles);
double area_of(const TriangleMesh& mesh, const std::vector<int>& triangles);

// Leaves no edge with more than two triangles, and no hole of a few sides.
void mend_topology(TriangleMesh& mesh);

// Tangential Laplacian smoothing, which evens out the triangles. The boundary stays in place.
void smooth_tangentially(TriangleMesh& mesh);

}  // namespace scree::survey

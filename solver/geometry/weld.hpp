// Vertex welding, which turns a triangle soup into a mesh whose neighbours share their vertices.
#pragma once

#include "scree/solver/geometry/triangle_mesh.hpp"

namespace scree {

// The median over the triangles of their shortest side, not counting sides of no length.
double typical_edge(const TriangleMesh& mesh);

// Merges vertices that lie within the tolerance, then drops the triangles that have collapsed or
// that repeat another.
void weld(TriangleMesh& mesh, double tolerance);

// Removes the triangles of an oriented mesh that are no higher than the tolerance. The neighbour on
// a sliver's long side is split at the sliver's middle corner, so that no T-junction is left.
void dissolve_slivers(TriangleMesh& mesh, double tolerance);

void drop_unused_vertices(TriangleMesh& mesh);

}  // namespace scree

// The connectivity and orientation of a welded mesh. Half-edge 3 t + k, also called a side, runs
// from corner k of triangle t to its next corner.
#pragma once

#include <vector>

#include "scree/solver/geometry/triangle_mesh.hpp"

namespace scree {

inline int next_half_edge(int side) { return side % 3 == 2 ? side - 2 : side + 1; }
inline int edge_start(const TriangleMesh& mesh, int side) {
  return mesh.triangles[side / 3][side % 3];
}
inline int edge_end(const TriangleMesh& mesh, int side) {
  return edge_start(mesh, next_half_edge(side));
}
inline double edge_length(const TriangleMesh& mesh, int side) {
  return norm(mesh.vertices[edge_end(mesh, side)] - mesh.vertices[edge_start(mesh, side)]);
}

inline constexpr int kBoundaryEdge = -1;     // no other triangle has this edge
inline constexpr int kNonManifoldEdge = -2;  // two or more others have it

// For each half-edge, the one other half-edge on the same edge, or one of the two marks above.
std::vector<int> twin_half_edges(const TriangleMesh& mesh);

// The outer boundaries and holes of an oriented mesh, as loops that visit no vertex twice.
std::vector<std::vector<int>> boundary_loops(const TriangleMesh& mesh);

struct ComponentCount {
  int closed = 0, open = 0;
};

// Orients each connected component, with the air outside if it is closed, and otherwise on the side
// that mostly faces up. A vertical wall keeps the orientation that most of its area had. Components
// end at non-manifold edges.
ComponentCount orient_consistently(TriangleMesh& mesh);

// Swaps air and ground.
void flip_normals(TriangleMesh& mesh);

}  // namespace scree

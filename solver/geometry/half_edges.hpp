// Which triangles of a welded mesh meet. Side 3 t + k of triangle t runs from its corner k to the
// next corner.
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

// For each side, the one other side on the same edge, or one of the two marks.
std::vector<int> twin_half_edges(const TriangleMesh& mesh);

// The rims and holes of a wound mesh: rings of open sides, none of which visits a vertex twice.
std::vector<std::vector<int>> boundary_loops(const TriangleMesh& mesh);

struct ComponentCount {
  int closed = 0, open = 0;
};

// Winds each connected piece consistently, with the air outside if it is closed, and otherwise on
// the side that faces up on the whole. A plain wall keeps the side that most of its area had.
// Pieces end at edges that more than two triangles share.
ComponentCount orient_consistently(TriangleMesh& mesh);

// Swaps air and ground.
void flip_normals(TriangleMesh& mesh);

}  // namespace scree

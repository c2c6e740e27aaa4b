// Which triangles of a welded mesh meet. Side 3 t + k of triangle t runs from its corner k to the
// next corner.
#pragma once

#include <vector>

#include "scree/solver/geometry/triangle_mesh.hpp"

namespace scree {

inline int next_side(int side) { return side % 3 == 2 ? side - 2 : side + 1; }
inline int side_start(const TriangleMesh& mesh, int side) {
  return mesh.triangles[side / 3][side % 3];
}
inline int side_end(const TriangleMesh& mesh, int side) {
  return side_start(mesh, next_side(side));
}
inline double side_length(const TriangleMesh& mesh, int side) {
  return norm(mesh.vertices[side_end(mesh, side)] - mesh.vertices[side_start(mesh, side)]);
}

inline constexpr int kOpenSide = -1;     // no other triangle has this edge
inline constexpr int kCrowdedSide = -2;  // two or more others have it

// For each side, the one other side on the same edge, or one of the two marks.
std::vector<int> twin_sides(const TriangleMesh& mesh);

// The rims and holes of a wound mesh: rings of open sides, none of which visits a vertex twice.
std::vector<std::vector<int>> open_loops(const TriangleMesh& mesh);

}  // namespace scree

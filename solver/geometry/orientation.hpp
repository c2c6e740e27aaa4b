// Which side of a welded mesh is air.
#pragma once

#include "scree/solver/geometry/triangle_mesh.hpp"

namespace scree {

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

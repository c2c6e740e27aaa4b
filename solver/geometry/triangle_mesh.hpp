#pragma once

#include <array>
#include <vector>

#include "scree/physics/vector.hpp"

namespace scree {

// Once wound, a triangle's corners run anticlockwise as seen from the air.
struct TriangleMesh {
  std::vector<Vec3> vertices;
  std::vector<std::array<int, 3>> triangles;

  Box bounds() const {
    Box box;
    for (const Vec3& vertex : vertices) box.include(vertex);
    return box;
  }
};

}  // namespace scree

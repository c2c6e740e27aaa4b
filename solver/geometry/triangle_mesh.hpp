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

  // Along the triangle's normal, and as long as its area.
  Vec3 area_vector(int triangle) const {
    const auto [a, b, c] = triangles[triangle];
    return 0.5 * cross(vertices[b] - vertices[a], vertices[c] - vertices[a]);
  }
  int vertex_count() const { return static_cast<int>(vertices.size()); }
  int triangle_count() const { return static_cast<int>(triangles.size()); }
};

}  // namespace scree

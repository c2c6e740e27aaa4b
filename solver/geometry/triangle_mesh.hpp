#pragma once

#include <array>
#include <span>
#include <vector>

#include "scree/physics/vector.hpp"

namespace scree {

inline Box bounds_of(std::span<const Vec3> points) {
  Box box;
  for (const Vec3& point : points) box.include(point);
  return box;
}

// The support function: the greatest value of dot(direction, x) among the points.
inline double support(std::span<const Vec3> points, Vec3 direction) {
  double greatest = -kInfinity;
  for (const Vec3& point : points) greatest = max(greatest, dot(direction, point));
  return greatest;
}

// In an oriented mesh, a triangle's corners run anticlockwise as seen from the air.
struct TriangleMesh {
  std::vector<Vec3> vertices;
  std::vector<std::array<int, 3>> triangles;

  Box bounds() const { return bounds_of(vertices); }
  std::array<Vec3, 3> corners(int triangle) const {
    const auto [a, b, c] = triangles[triangle];
    return {vertices[a], vertices[b], vertices[c]};
  }

  // The triangle's normal, scaled by its area.
  Vec3 area_vector(int triangle) const {
    const auto [a, b, c] = corners(triangle);
    return 0.5 * cross(b - a, c - a);
  }
  double area() const {
    double sum = 0;
    for (int t = 0; t < triangle_count(); ++t) sum += norm(area_vector(t));
    return sum;
  }
  int vertex_count() const { return static_cast<int>(vertices.size()); }
  int triangle_count() const { return static_cast<int>(triangles.size()); }
};

inline void append(TriangleMesh& mesh, const TriangleMesh& part) {
  const int first = mesh.vertex_count();
  mesh.vertices.insert(mesh.vertices.end(), part.vertices.begin(), part.vertices.end());
  for (const auto& [a, b, c] : part.triangles)
    mesh.triangles.push_back({first + a, first + b, first + c});
}

inline void drop_unused_vertices(TriangleMesh& mesh) {
  std::vector<bool> used(mesh.vertices.size());
  for (const auto& triangle : mesh.triangles) {
    for (const int corner : triangle) used[corner] = true;
  }
  std::vector<int> moved_to(mesh.vertices.size());
  int kept = 0;
  for (int v = 0; v < mesh.vertex_count(); ++v) {
    if (!used[v]) continue;
    moved_to[v] = kept;
    mesh.vertices[kept++] = mesh.vertices[v];
  }
  mesh.vertices.resize(kept);
  for (auto& triangle : mesh.triangles) {
    for (int& corner : triangle) corner = moved_to[corner];
  }
}

}  // namespace scree

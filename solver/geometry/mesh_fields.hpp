// Several triangle meshes as one field set, for display.
#pragma once

#include "scree/solver/core/fields.hpp"
#include "scree/solver/geometry/triangle_mesh.hpp"

namespace scree {

struct OwnedMesh {
  std::shared_ptr<const TriangleMesh> mesh;
  int owner;  // the index of its block or its piece of terrain
};

// For a mesh that outlives the field set.
inline std::shared_ptr<const TriangleMesh> borrowed(const TriangleMesh& mesh) {
  return {std::shared_ptr<void>(), &mesh};
}

// A `fetch` that takes value_at(owner, vertex) for every vertex of the meshes.
template <class ValueAt>
auto each_vertex(const std::vector<OwnedMesh>& meshes, const ValueAt& value_at) {
  return [meshes, value_at] {
    std::vector<double> values;
    for (const auto& [mesh, owner] : meshes) {
      for (const Vec3& vertex : mesh->vertices) append(values, value_at(owner, vertex));
    }
    return values;
  };
}

// The triangles alone. The caller adds the positions and the arrays.
inline FieldSet joined_triangles(const std::vector<OwnedMesh>& meshes) {
  FieldSet set{.kind = CellKind::kTriangle};
  for (const auto& [mesh, owner] : meshes) {
    const int first = static_cast<int>(set.point_count);
    for (const auto& [a, b, c] : mesh->triangles)
      set.triangles.push_back({first + a, first + b, first + c});
    set.point_count += std::ssize(mesh->vertices);
  }
  return set;
}

}  // namespace scree

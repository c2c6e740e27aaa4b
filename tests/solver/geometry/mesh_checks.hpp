// Meshes and measures that the tests of geometry and of its readers share.
#pragma once

#include <gmock/gmock.h>

#include <functional>
#include <string>
#include <vector>

#include "scree/solver/core/errors.hpp"
#include "scree/solver/geometry/half_edges.hpp"

namespace scree::test {

inline constexpr Vec3 kMapOrigin{2'793'000, 5'180'000, 1500};

struct Warnings {
  std::vector<std::string> messages;
  Warn sink() {
    return [this](const std::string& message) { messages.push_back(message); };
  }
};

inline void no_warning(const std::string& message) { ADD_FAILURE() << "warning: " << message; }

// The message with which an action is refused as bad input.
inline std::string refusal(const std::function<void()>& action) {
  try {
    action();
  } catch (const Error& error) {
    EXPECT_EQ(error.failure(), Failure::kBadInput);
    return error.what();
  }
  return "accepted";
}

// The plane z = x / 2 over n by n unit squares, facing up.
inline TriangleMesh ramp(int n) {
  TriangleMesh mesh;
  for (int j = 0; j <= n; ++j) {
    for (int i = 0; i <= n; ++i) {
      const int v = mesh.vertex_count();
      mesh.vertices.push_back({1.0 * i, 1.0 * j, 0.5 * i});
      if (i == n || j == n) continue;
      mesh.triangles.push_back({v, v + 1, v + n + 2});
      mesh.triangles.push_back({v, v + n + 2, v + n + 1});
    }
  }
  return mesh;
}

// Area in plan, with overhangs counted negative.
inline double upward_area(const TriangleMesh& mesh) {
  double area = 0;
  for (int t = 0; t < mesh.triangle_count(); ++t) area += mesh.area_vector(t).z;
  return area;
}

// Cracks and T-junctions add to this. Neighbours that are wound differently fail the test.
inline double open_length(const TriangleMesh& mesh) {
  const std::vector<int> twins = twin_half_edges(mesh);
  double length = 0;
  int disagreements = 0;
  for (int side = 0; side < std::ssize(twins); ++side) {
    if (twins[side] == kBoundaryEdge) length += edge_length(mesh, side);
    if (twins[side] >= 0 && edge_start(mesh, side) != edge_end(mesh, twins[side])) ++disagreements;
  }
  EXPECT_EQ(disagreements, 0);
  return length;
}

}  // namespace scree::test

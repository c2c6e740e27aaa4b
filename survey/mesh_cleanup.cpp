#include "scree/survey/mesh_cleanup.hpp"

#include <algorithm>
#include <span>

#include "scree/solver/geometry/half_edges.hpp"
#include "scree/survey/disjoint_sets.hpp"

namespace scree::survey {
namespace {

void drop_non_manifold(TriangleMesh& mesh) {
  const std::vector<int> twins = twin_half_edges(mesh);
  std::size_t kept = 0;
  for (std::size_t t = 0; t < mesh.triangles.size(); ++t) {
    if (std::ranges::count(std::span(twins).subspan(3 * t, 3), kNonManifoldEdge) == 0)
      mesh.triangles[kept++] = mesh.triangles[t];
  }
  mesh.triangles.resize(kept);
}

// Fills a hole with a fan about a new vertex, which cannot repeat an existing edge.
void fill(TriangleMesh& mesh, const std::vector<int>& loop) {
  const Vec3 first = mesh.vertices[edge_start(mesh, loop.front())];
  Vec3 sum;
  for (const int side : loop) {
    sum += mesh.vertices[edge_start(mesh, side)] - first;
    mesh.triangles.push_back({edge_end(mesh, side), edge_start(mesh, side), mesh.vertex_count()});
  }
  mesh.vertices.push_back(first + sum / static_cast<double>(loop.size()));
}

}  // namespace

std::vector<std::vector<int>> connected_components(const TriangleMesh& mesh,
                                                   const std::vector<int>& twins,
                                                   const std::vector<bool>& chosen) {
  DisjointSets groups(mesh.triangle_count());
  for (int side = 0; side < std::ssize(twins); ++side) {
    if (twins[side] > side && chosen[side / 3] && chosen[twins[side] / 3])
      groups.join(side / 3, twins[side] / 3);
  }
  return groups.lists([&](int triangle) { return chosen[triangle]; });
}

TriangleMesh part_of(const TriangleMesh& mesh, const std::vector<int>& triangles) {
  TriangleMesh part{mesh.vertices, {}};
  part.triangles.reserve(triangles.size());
  for (const int t : triangles) part.triangles.push_back(mesh.triangles[t]);
  drop_unused_vertices(part);
  return part;
}

double area_of(const TriangleMesh& mesh, const std::vector<int>& triangles) {
  double area = 0;
  for (const int t : triangles) area += norm(mesh.area_vector(t));
  return area;
}

void mend_topology(TriangleMesh& mesh) {
  constexpr std::size_t kMostSides = 12;
  drop_non_manifold(mesh);
  for (const std::vector<int>& loop : boundary_loops(mesh)) {
    if (loop.size() <= kMostSides) fill(mesh, loop);
  }
  drop_unused_vertices(mesh);
}

void smooth_tangentially(TriangleMesh& mesh) {
  std::vector<bool> is_on_rim(mesh.vertices.size());
  const std::vector<int> twins = twin_half_edges(mesh);
  for (int side = 0; side < std::ssize(twins); ++side) {
    if (twins[side] < 0) is_on_rim[edge_start(mesh, side)] = true;
  }
  struct Pull {
    Vec3 ways, normal;
    double count = 0, area = 0;
  };
  for (int round = 0; round < 3; ++round) {
    std::vector<Pull> pulls(mesh.vertices.size());
    for (int side = 0; side < std::ssize(twins); ++side) {
      const int from = edge_start(mesh, side);
      const Vec3 area = mesh.area_vector(side / 3);
      Pull& pull = pulls[from];
      pull.ways += mesh.vertices[edge_end(mesh, side)] - mesh.vertices[from];
      pull.normal += area, pull.area += norm(area), ++pull.count;
    }
    for (int v = 0; v < mesh.vertex_count(); ++v) {
      const Pull& pull = pulls[v];
      // At a crease there is no plane to slide in.
      if (!is_on_rim[v] && norm(pull.normal) > 0.9 * pull.area)
        mesh.vertices[v] += 0.5 / pull.count * across(pull.ways, unit(pull.normal));
    }
  }
}

}  // namespace scree::survey

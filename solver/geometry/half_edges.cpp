#include "scree/solver/geometry/half_edges.hpp"

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <span>
#include <unordered_map>

namespace scree {
namespace {

struct OutgoingEdge {
  int far_vertex, side;
};

// These half-edges share one vertex, so those with the same far vertex lie on the same edge.
void pair_twins(std::span<OutgoingEdge> outgoing, std::vector<int>& twins) {
  std::ranges::sort(outgoing, {}, &OutgoingEdge::far_vertex);
  for (std::size_t first = 0, end = 0; first < outgoing.size(); first = end) {
    while (end < outgoing.size() && outgoing[end].far_vertex == outgoing[first].far_vertex) ++end;
    if (end - first == 2) {
      twins[outgoing[first].side] = outgoing[first + 1].side;
      twins[outgoing[first + 1].side] = outgoing[first].side;
    } else if (end - first > 2) {
      for (std::size_t k = first; k < end; ++k) twins[outgoing[k].side] = kNonManifoldEdge;
    }
  }
}

// Both are shares of a component's area. A smaller net area is round-off. A smaller net upward area
// is no more than the lean of a vertical wall that was given in single precision.
constexpr double kNoNetArea = 1e-9;
constexpr double kVertical = 1e-6;

// +1 keeps a triangle, -1 flips it, and 0 marks one that has not been reached.
using Signs = std::vector<std::int8_t>;

struct ConnectedPatch {
  std::vector<int> triangles;
  bool has_open_side = false;
};

// Flood fill: each triangle connected to the seed gets the sign that makes it agree with the seed.
ConnectedPatch flood(const TriangleMesh& mesh, const std::vector<int>& twins, int seed,
                     Signs& signs) {
  ConnectedPatch component{{seed}};
  signs[seed] = 1;
  for (std::size_t done = 0; done < component.triangles.size(); ++done) {
    const int triangle = component.triangles[done];
    for (int side = 3 * triangle; side < 3 * triangle + 3; ++side) {
      const int twin = twins[side];
      if (twin == kBoundaryEdge) component.has_open_side = true;
      if (twin < 0 || signs[twin / 3] != 0) continue;
      const bool agrees = edge_start(mesh, side) == edge_end(mesh, twin);
      signs[twin / 3] = agrees ? signs[triangle] : -signs[triangle];
      component.triangles.push_back(twin / 3);
    }
  }
  return component;
}

struct Facing {
  bool closed;
  double air;  // positive if the signs put the air where it belongs
};

Facing facing(const TriangleMesh& mesh, const ConnectedPatch& component, const Signs& signs) {
  const auto corner = [&](int triangle) { return mesh.vertices[mesh.triangles[triangle][0]]; };
  const Vec3 origin = corner(component.triangles[0]);
  Vec3 net_area;
  double area = 0, kept_area = 0, volume = 0;
  for (const int triangle : component.triangles) {
    const Vec3 part = signs[triangle] * mesh.area_vector(triangle);
    net_area += part;
    area += norm(part);
    kept_area += signs[triangle] * norm(part);
    volume += dot(part, corner(triangle) - origin) / 3;
  }
  if (!component.has_open_side && norm(net_area) <= kNoNetArea * area) return {true, volume};
  return {false, fabs(net_area.z) > kVertical * area ? net_area.z : kept_area};
}

void reverse(std::array<int, 3>& triangle) { std::swap(triangle[1], triangle[2]); }

}  // namespace

std::vector<int> twin_half_edges(const TriangleMesh& mesh) {
  // A counting sort of the half-edges by their lower vertex keeps this linear in time.
  const int sides = 3 * mesh.triangle_count();
  const auto ends = [&](int side) {
    const int a = edge_start(mesh, side), b = edge_end(mesh, side);
    return std::pair{min(a, b), max(a, b)};
  };
  std::vector<int> first(mesh.vertices.size() + 1);
  for (int side = 0; side < sides; ++side) ++first[ends(side).first];
  std::partial_sum(first.begin(), first.end(), first.begin());
  std::vector<OutgoingEdge> outgoing(sides);
  for (int side = 0; side < sides; ++side) {
    const auto [low, high] = ends(side);
    outgoing[--first[low]] = {high, side};
  }
  std::vector<int> twins(sides, kBoundaryEdge);
  for (int v = 0; v < mesh.vertex_count(); ++v) {
    pair_twins(std::span(outgoing).subspan(first[v], first[v + 1] - first[v]), twins);
  }
  return twins;
}

std::vector<std::vector<int>> boundary_loops(const TriangleMesh& mesh) {
  const std::vector<int> twins = twin_half_edges(mesh);
  std::vector<std::pair<int, int>> leaving;  // (start vertex, side)
  for (int side = 0; side < std::ssize(twins); ++side) {
    if (twins[side] == kBoundaryEdge) leaving.emplace_back(edge_start(mesh, side), side);
  }
  std::ranges::sort(leaving);
  std::vector<bool> walked(twins.size());
  const auto unwalked_side_from = [&](int vertex) {
    auto entry = std::ranges::lower_bound(leaving, std::pair{vertex, 0});
    while (entry != leaving.end() && entry->first == vertex && walked[entry->second]) ++entry;
    return entry != leaving.end() && entry->first == vertex ? entry->second : -1;
  };

  std::vector<std::vector<int>> loops;
  for (const auto& [start, unused] : leaving) {
    std::vector<int> path;
    std::unordered_map<int, int> place_in_path;
    for (int side = unwalked_side_from(start); side >= 0;
         side = unwalked_side_from(edge_end(mesh, side))) {
      walked[side] = true;
      place_in_path[edge_start(mesh, side)] = static_cast<int>(path.size());
      path.push_back(side);
      const auto met = place_in_path.find(edge_end(mesh, side));
      if (met == place_in_path.end()) continue;
      const auto loop_start = path.begin() + met->second;
      loops.emplace_back(loop_start, path.end());
      path.erase(loop_start, path.end());
      for (const int closed : loops.back()) place_in_path.erase(edge_start(mesh, closed));
    }
  }
  return loops;
}

ComponentCount orient_consistently(TriangleMesh& mesh) {
  const std::vector<int> twins = twin_half_edges(mesh);
  Signs signs(mesh.triangles.size());
  ComponentCount count;
  for (int seed = 0; seed < mesh.triangle_count(); ++seed) {
    if (signs[seed] != 0) continue;
    const ConnectedPatch component = flood(mesh, twins, seed, signs);
    const auto [closed, air] = facing(mesh, component, signs);
    ++(closed ? count.closed : count.open);
    for (const int triangle : component.triangles) {
      if ((signs[triangle] < 0) != (air < 0)) reverse(mesh.triangles[triangle]);
    }
  }
  return count;
}

void flip_normals(TriangleMesh& mesh) {
  for (auto& triangle : mesh.triangles) reverse(triangle);
}

}  // namespace scree

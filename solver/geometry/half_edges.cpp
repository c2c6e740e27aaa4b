#include "scree/solver/geometry/half_edges.hpp"

#include <algorithm>
#include <numeric>
#include <span>
#include <unordered_map>

namespace scree {
namespace {

struct OutgoingEdge {
  int far_vertex, side;
};

// The spokes leave one vertex. Those that reach the same vertex lie on the same edge.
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

}  // namespace

std::vector<int> twin_half_edges(const TriangleMesh& mesh) {
  // A counting sort of the sides by their lower vertex keeps this linear in time.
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

}  // namespace scree

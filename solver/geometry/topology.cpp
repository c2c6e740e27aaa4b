#include "scree/solver/geometry/topology.hpp"

#include <algorithm>
#include <numeric>
#include <span>
#include <unordered_map>

namespace scree {
namespace {

struct Spoke {
  int far_vertex, side;
};

// The spokes leave one vertex. Those that reach the same vertex lie on the same edge.
void pair_spokes(std::span<Spoke> spokes, std::vector<int>& twins) {
  std::ranges::sort(spokes, {}, &Spoke::far_vertex);
  for (std::size_t first = 0, end = 0; first < spokes.size(); first = end) {
    while (end < spokes.size() && spokes[end].far_vertex == spokes[first].far_vertex) ++end;
    if (end - first == 2) {
      twins[spokes[first].side] = spokes[first + 1].side;
      twins[spokes[first + 1].side] = spokes[first].side;
    } else if (end - first > 2) {
      for (std::size_t k = first; k < end; ++k) twins[spokes[k].side] = kCrowdedSide;
    }
  }
}

}  // namespace

std::vector<int> twin_sides(const TriangleMesh& mesh) {
  // A counting sort of the sides by their lower vertex keeps this linear in time.
  const int sides = 3 * mesh.triangle_count();
  const auto ends = [&](int side) {
    const int a = side_start(mesh, side), b = side_end(mesh, side);
    return std::pair{min(a, b), max(a, b)};
  };
  std::vector<int> first(mesh.vertices.size() + 1);
  for (int side = 0; side < sides; ++side) ++first[ends(side).first];
  std::partial_sum(first.begin(), first.end(), first.begin());
  std::vector<Spoke> spokes(sides);
  for (int side = 0; side < sides; ++side) {
    const auto [low, high] = ends(side);
    spokes[--first[low]] = {high, side};
  }
  std::vector<int> twins(sides, kOpenSide);
  for (int v = 0; v < mesh.vertex_count(); ++v) {
    pair_spokes(std::span(spokes).subspan(first[v], first[v + 1] - first[v]), twins);
  }
  return twins;
}

std::vector<std::vector<int>> open_loops(const TriangleMesh& mesh) {
  const std::vector<int> twins = twin_sides(mesh);
  std::vector<std::pair<int, int>> leaving;  // (start vertex, side)
  for (int side = 0; side < std::ssize(twins); ++side) {
    if (twins[side] == kOpenSide) leaving.emplace_back(side_start(mesh, side), side);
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
         side = unwalked_side_from(side_end(mesh, side))) {
      walked[side] = true;
      place_in_path[side_start(mesh, side)] = static_cast<int>(path.size());
      path.push_back(side);
      const auto met = place_in_path.find(side_end(mesh, side));
      if (met == place_in_path.end()) continue;
      const auto loop_start = path.begin() + met->second;
      loops.emplace_back(loop_start, path.end());
      path.erase(loop_start, path.end());
      for (const int closed : loops.back()) place_in_path.erase(side_start(mesh, closed));
    }
  }
  return loops;
}

}  // namespace scree

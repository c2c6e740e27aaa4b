#include "scree/solver/geometry/weld.hpp"

#include <algorithm>
#include <bit>
#include <cstdint>

#include "scree/solver/geometry/half_edges.hpp"

namespace scree {
namespace {

// A spatial hash of distinct points. Its cells are much wider than the tolerance, so most searches
// look in only one.
class PointSet {
 public:
  PointSet(std::size_t capacity, Vec3 origin, double tolerance)
      : origin_(origin), tolerance_(tolerance), heads_(std::bit_ceil(capacity + 1), -1) {}

  // Returns the index of a point within the tolerance, and adds one if there is none.
  int find_or_add(Vec3 point) {
    const Cell low = cell(point - uniform(tolerance_)), high = cell(point + uniform(tolerance_));
    for (auto i = low[0]; i <= high[0]; ++i) {
      for (auto j = low[1]; j <= high[1]; ++j) {
        for (auto k = low[2]; k <= high[2]; ++k) {
          if (const int found = find_in({i, j, k}, point); found >= 0) return found;
        }
      }
    }
    int& head = heads_[bucket(cell(point))];
    next_.push_back(head);
    head = static_cast<int>(points_.size());
    points_.push_back(point);
    return head;
  }

  std::vector<Vec3> points() && { return std::move(points_); }

 private:
  using Cell = std::array<std::int64_t, 3>;

  Cell cell(Vec3 point) const {
    const Vec3 scaled = (point - origin_) / (97 * tolerance_) + uniform(0.5);
    return {static_cast<std::int64_t>(scaled.x), static_cast<std::int64_t>(scaled.y),
            static_cast<std::int64_t>(scaled.z)};
  }
  std::size_t bucket(const Cell& where) const {
    std::uint64_t hash = 0;
    for (const std::uint64_t index : where)
      hash = (std::rotl(hash, 29) ^ index) * 0x9e3779b97f4a7c15;
    return (hash >> 32) & (heads_.size() - 1);
  }
  int find_in(const Cell& where, Vec3 point) const {
    int p = heads_[bucket(where)];
    while (p >= 0 && norm_squared(points_[p] - point) > square(tolerance_)) p = next_[p];
    return p;
  }

  Vec3 origin_;
  double tolerance_;
  std::vector<int> heads_, next_;
  std::vector<Vec3> points_;
};

void drop_triangles(TriangleMesh& mesh, const std::vector<bool>& dropped) {
  std::size_t kept = 0;
  for (std::size_t t = 0; t < dropped.size(); ++t) {
    if (!dropped[t]) mesh.triangles[kept++] = mesh.triangles[t];
  }
  mesh.triangles.resize(kept);
}

void drop_collapsed_and_repeated(TriangleMesh& mesh) {
  std::vector<std::pair<std::array<int, 3>, int>> keys;
  keys.reserve(mesh.triangles.size());
  for (int t = 0; t < mesh.triangle_count(); ++t) {
    std::ranges::sort(keys.emplace_back(mesh.triangles[t], t).first);
  }
  std::ranges::sort(keys);
  std::vector<bool> dropped(keys.size());
  for (std::size_t k = 0; k < keys.size(); ++k) {
    const auto& [corners, triangle] = keys[k];
    dropped[triangle] = corners[0] == corners[1] || corners[1] == corners[2] ||
                        (k > 0 && corners == keys[k - 1].first);
  }
  drop_triangles(mesh, dropped);
}

int longest_side(const TriangleMesh& mesh, int triangle) {
  return std::ranges::max({3 * triangle, 3 * triangle + 1, 3 * triangle + 2}, {},
                          [&](int side) { return edge_length(mesh, side); });
}

std::vector<bool> find_slivers(const TriangleMesh& mesh, double tolerance) {
  std::vector<bool> slivers(mesh.triangles.size());
  for (int t = 0; t < mesh.triangle_count(); ++t) {
    slivers[t] =
        2 * norm(mesh.area_vector(t)) <= tolerance * edge_length(mesh, longest_side(mesh, t));
  }
  return slivers;
}

// Flips the edge that each sliver shares with a sound neighbour. Returns whether any was flipped.
bool swap_long_sides(TriangleMesh& mesh, const std::vector<bool>& slivers) {
  if (std::ranges::find(slivers, true) == slivers.end()) return false;
  const std::vector<int> twins = twin_half_edges(mesh);
  std::vector<bool> taken = slivers;
  for (int t = 0; t < mesh.triangle_count(); ++t) {
    if (!slivers[t]) continue;
    const int side = longest_side(mesh, t), twin = twins[side];
    if (twin < 0 || taken[twin / 3]) continue;
    const int a = edge_start(mesh, side), b = edge_end(mesh, side);
    const int middle = edge_end(mesh, next_half_edge(side)),
              across = edge_end(mesh, next_half_edge(twin));
    mesh.triangles[t] = {middle, a, across};
    mesh.triangles[twin / 3] = {b, middle, across};
    taken[twin / 3] = true;
  }
  return taken != slivers;
}

}  // namespace

double typical_edge(const TriangleMesh& mesh) {
  std::vector<double> lengths;
  for (int t = 0; t < mesh.triangle_count(); ++t) {
    double shortest = kInfinity;
    for (int side = 3 * t; side < 3 * t + 3; ++side) {
      if (const double length = edge_length(mesh, side); length > 0)
        shortest = min(shortest, length);
    }
    if (shortest < kInfinity) lengths.push_back(shortest);
  }
  if (lengths.empty()) return 0;
  const auto median = lengths.begin() + std::ssize(lengths) / 2;
  std::ranges::nth_element(lengths, median);
  return *median;
}

void weld(TriangleMesh& mesh, double tolerance) {
  PointSet distinct(mesh.vertices.size(), mesh.bounds().low, tolerance);
  std::vector<int> merged;
  merged.reserve(mesh.vertices.size());
  for (const Vec3& vertex : mesh.vertices) merged.push_back(distinct.find_or_add(vertex));
  mesh.vertices = std::move(distinct).points();
  for (auto& triangle : mesh.triangles) {
    for (int& corner : triangle) corner = merged[corner];
  }
  drop_collapsed_and_repeated(mesh);
}

void dissolve_slivers(TriangleMesh& mesh, double tolerance) {
  // Each pass peels one layer off a stack of slivers. What is left after the last makes a crack no
  // wider than the tolerance.
  constexpr int kMostPasses = 8;
  std::vector<bool> slivers = find_slivers(mesh, tolerance);
  for (int pass = 0; pass < kMostPasses && swap_long_sides(mesh, slivers); ++pass) {
    slivers = find_slivers(mesh, tolerance);
  }
  drop_triangles(mesh, slivers);
}

void drop_unused_vertices(TriangleMesh& mesh) {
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

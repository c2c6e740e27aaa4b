#include "scree/survey/marching_cubes.hpp"

#include <vtkMarchingCubesTriangleCases.h>

#include <unordered_map>
#include <utility>

#include "scree/physics/noise.hpp"

namespace scree::survey {
namespace {

using Index = std::array<int, 3>;

Index operator+(Index a, Index b) { return {a[0] + b[0], a[1] + b[1], a[2] + b[2]}; }

// Corners and edges are numbered as in VTK's table. An edge runs from a corner along an axis.
constexpr Index kCorners[8] = {{0, 0, 0}, {1, 0, 0}, {1, 1, 0}, {0, 1, 0},
                               {0, 0, 1}, {1, 0, 1}, {1, 1, 1}, {0, 1, 1}};
struct Edge {
  int from, to, axis;
};
constexpr Edge kEdges[12] = {{0, 1, 0}, {1, 2, 1}, {3, 2, 0}, {0, 3, 1}, {4, 5, 0}, {5, 6, 1},
                             {7, 6, 0}, {4, 7, 1}, {0, 4, 2}, {1, 5, 2}, {3, 7, 2}, {2, 6, 2}};

// A node also stands for the cube and the three edges that begin at it.
struct Node {
  float level = 0;
  bool is_asked = false, is_queued = false;
  Index vertex{-1, -1, -1};
};

// A sparse grid of bricks of 4 x 4 x 4 nodes. References to nodes stay valid as it grows.
class BrickMap {
 public:
  Node& operator[](Index at) {
    const Index brick{at[0] >> 2, at[1] >> 2, at[2] >> 2};
    if (last_ == nullptr || brick != last_index_) last_ = &bricks_[last_index_ = brick];
    return (*last_)[(at[0] & 3) + 4 * (at[1] & 3) + 16 * (at[2] & 3)];
  }

 private:
  using Brick = std::array<Node, 64>;
  struct Hash {
    std::size_t operator()(Index at) const {
      return splitmix64(splitmix64(splitmix64(at[0]) + at[1]) + at[2]);
    }
  };

  std::unordered_map<Index, Brick, Hash> bricks_;
  Brick* last_ = nullptr;
  Index last_index_{};
};

class Marcher {
 public:
  Marcher(const ImplicitFunction& level, Vec3 origin, double cell)
      : level_(level), origin_(origin), cell_(cell) {}

  TriangleMesh from(std::span<const Vec3> seeds, const Workers& workers) && {
    for (const Vec3 seed : seeds) {
      const Vec3 at = (seed - origin_) / cell_;
      const auto whole = [&](int axis) { return static_cast<int>(floor(at[axis])); };
      queue({whole(0), whole(1), whole(2)});
    }
    while (!waiting_.empty()) {
      const std::vector<Index> wave = std::exchange(waiting_, {});
      find_levels(wave, workers);
      for (const Index cube : wave) cut(cube);
    }
    return std::move(mesh_);
  }

 private:
  Vec3 place_of(Index at) const {
    return origin_ + cell_ * Vec3{1.0 * at[0], 1.0 * at[1], 1.0 * at[2]};
  }

  void queue(Index cube) {
    if (!std::exchange(nodes_[cube].is_queued, true)) waiting_.push_back(cube);
  }

  void find_levels(const std::vector<Index>& cubes, const Workers& workers) {
    std::vector<std::pair<Index, Node*>> unknown;
    for (const Index cube : cubes) {
      for (const Index corner : kCorners) {
        Node& node = nodes_[cube + corner];
        if (!std::exchange(node.is_asked, true)) unknown.emplace_back(cube + corner, &node);
      }
    }
    const int count = static_cast<int>(unknown.size());
    workers.for_each<Neighbours>("Surface", count, [&](int i, Neighbours& scratch) {
      unknown[i].second->level = static_cast<float>(level_(place_of(unknown[i].first), scratch));
    });
  }

  void cut(Index cube) {
    std::array<Node*, 8> corners{};
    int pattern = 0;
    for (int k = 0; k < 8; ++k) {
      corners[k] = &nodes_[cube + kCorners[k]];
      if (!std::isfinite(corners[k]->level)) return;
      if (corners[k]->level < 0) pattern |= 1 << k;
    }
    const auto& edges = vtkMarchingCubesTriangleCases::GetCases()[pattern].edges;
    for (int k = 0; edges[k] >= 0; ++k) {
      if (k % 3 == 0) mesh_.triangles.emplace_back();
      mesh_.triangles.back()[k % 3] = vertex_on(cube, kEdges[edges[k]], corners);
    }
  }

  int vertex_on(Index cube, Edge edge, const std::array<Node*, 8>& corners) {
    int& vertex = corners[edge.from]->vertex[edge.axis];
    if (vertex >= 0) return vertex;
    // Vertices keep clear of the nodes, or they would coincide.
    constexpr double kMargin = 0.005;
    const double from = corners[edge.from]->level, to = corners[edge.to]->level;
    const Index start = cube + kCorners[edge.from];
    Vec3 place = place_of(start);
    place[edge.axis] += cell_ * clamp(from / (from - to), kMargin, 1 - kMargin);
    vertex = mesh_.vertex_count();
    mesh_.vertices.push_back(place);
    for (int k = 0; k < 4; ++k) {
      Index around = start;
      around[(edge.axis + 1) % 3] -= k & 1, around[(edge.axis + 2) % 3] -= k >> 1;
      queue(around);
    }
    return vertex;
  }

  const ImplicitFunction& level_;
  Vec3 origin_;
  double cell_;
  BrickMap nodes_;
  std::vector<Index> waiting_;
  TriangleMesh mesh_;
};

}  // namespace

TriangleMesh marching_cubes(const ImplicitFunction& level, double cell, std::span<const Vec3> seeds,
                            const Workers& workers) {
  if (seeds.empty()) return {};
  // The odd offsets from the seed keep level ground from running along the nodes.
  const Vec3 origin = seeds.front() - cell * Vec3{0.37, 0.41, 0.43};
  return Marcher(level, origin, cell).from(seeds, workers);
}

}  // namespace scree::survey

#include "scree/io/catalyst/node_cells.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <unordered_map>

namespace scree::io::insitu {
namespace {

// A corner has the index of the node above it along each axis.
using Index = std::array<std::int64_t, 3>;

struct HashIndex {
  std::size_t operator()(const Index& at) const {
    constexpr std::size_t kPrime = 1'000'003;
    return (at[0] * kPrime + at[1]) * kPrime + at[2];
  }
};

constexpr Index kCorners[] = {{0, 0, 0}, {1, 0, 0}, {1, 1, 0}, {0, 1, 0},
                              {0, 0, 1}, {1, 0, 1}, {1, 1, 1}, {0, 1, 1}};

std::array<double, 3> lowest(const std::vector<double>& positions, const Communicator& ranks) {
  std::array<double, 3> low{};
  low.fill(std::numeric_limits<double>::max());
  for (std::size_t i = 0; i < positions.size(); ++i)
    low[i % 3] = std::min(low[i % 3], positions[i]);
  ranks.allreduce(low, Reduction::kMin);
  return low;
}

}  // namespace

Mesh cells_about(Mesh nodes, Vec3 spacing, const Communicator& ranks) {
  const std::array origin = lowest(nodes.positions, ranks), edge{spacing.x, spacing.y, spacing.z};
  Mesh cells{.cell = Cell::kHexahedron, .cell_data = std::move(nodes.point_data)};
  std::unordered_map<Index, std::int64_t, HashIndex> numbers;
  const auto number_of = [&](const Index& corner) {
    const auto [entry, is_new] = numbers.try_emplace(corner, std::ssize(numbers));
    for (int axis = 0; is_new && axis < 3; ++axis) {
      cells.positions.push_back(origin[axis] +
                                (static_cast<double>(corner[axis]) - 0.5) * edge[axis]);
    }
    return entry->second;
  };

  for (std::size_t first = 0; first < nodes.positions.size(); first += 3) {
    Index node{};
    for (int axis = 0; axis < 3; ++axis) {
      node[axis] = std::llround((nodes.positions[first + axis] - origin[axis]) / edge[axis]);
    }
    for (const auto& [x, y, z] : kCorners) {
      cells.corners.push_back(number_of({node[0] + x, node[1] + y, node[2] + z}));
    }
  }
  return cells;
}

}  // namespace scree::io::insitu

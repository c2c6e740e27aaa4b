// Keys along a Z-order curve (Morton 1966), on which cells that are near each other stay close.
#pragma once

#include <cstdint>

#include "scree/physics/vector.hpp"

namespace scree {

// Cell coordinates must lie within this of the origin, so that three of them fit in a key.
inline constexpr int kFarthestMortonCell = 1'000'000;

// Puts two zeros after each bit. The bias keeps the curve's longest jumps away from the origin.
SCREE_INLINE std::uint64_t morton_bits(int coordinate) {
  std::uint64_t bits = coordinate + (1 << 20) + (1 << 12) + 1;
  bits = (bits | bits << 32) & 0x001f00000000ffff;
  bits = (bits | bits << 16) & 0x001f0000ff0000ff;
  bits = (bits | bits << 8) & 0x100f00f00f00f00f;
  bits = (bits | bits << 4) & 0x10c30c30c30c30c3;
  return (bits | bits << 2) & 0x1249249249249249;
}

// A key grows with each coordinate, so the keys of a box lie between those of its corners.
SCREE_INLINE std::uint64_t morton_key(int x, int y, int z) {
  return morton_bits(x) << 2 | morton_bits(y) << 1 | morton_bits(z);
}

// The coordinates of a cubic cell.
struct Cell {
  int x, y, z;

  SCREE_INLINE int operator[](int axis) const { return axis == 0 ? x : axis == 1 ? y : z; }
};

// The cell of that edge which holds the position.
SCREE_INLINE Cell cell_at(Vec3 position, double edge) {
  const auto along = [&](double x) {
    constexpr double kFarthest = kFarthestMortonCell;
    return static_cast<int>(clamp(floor(x / edge), -kFarthest, kFarthest));
  };
  return {along(position.x), along(position.y), along(position.z)};
}

SCREE_INLINE std::uint64_t morton_key(Vec3 position, double edge) {
  const Cell cell = cell_at(position, edge);
  return morton_key(cell.x, cell.y, cell.z);
}

}  // namespace scree

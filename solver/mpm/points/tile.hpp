// The sparse grid's geometry.
//
// Tile t holds the nodes 4t ... 4t + 3 along each axis. The points of tile t use its patch: the
// nodes 4t ... 4t + 7, which are the tiles t and t + 1. Sorting puts a point in the middle of a
// patch, 1.5 to 5.5 cells from its start. It can then drift a whole cell before its stencil leaves.
#pragma once

#include "scree/solver/parallel/morton.hpp"

namespace scree::mpm {

inline constexpr int kTileEdge = 4;
inline constexpr int kTileNodes = kTileEdge * kTileEdge * kTileEdge;
inline constexpr int kPatchEdge = 2 * kTileEdge;
inline constexpr int kPatchTiles = 8;
inline constexpr double kSortedFrom = 1.5;  // cells
inline constexpr double kDrift = 1;         // cells

// Tile coordinates lie within this of the origin, so that three of them fit in a key.
inline constexpr int kFarthestTile = kFarthestMortonCell;

// Orders the tiles along a Morton curve, which keeps neighbours close.
using TileKey = std::uint64_t;

struct Tile {
  int x = 0, y = 0, z = 0;

  // Tiles of one colour have patches that do not overlap.
  SCREE_INLINE int colour() const { return (x & 1) * 4 + (y & 1) * 2 + (z & 1); }
  SCREE_INLINE Tile operator+(Tile o) const { return {x + o.x, y + o.y, z + o.z}; }
  SCREE_INLINE Tile operator-(Tile o) const { return {x - o.x, y - o.y, z - o.z}; }
  SCREE_INLINE bool operator==(Tile o) const { return x == o.x && y == o.y && z == o.z; }
  // In cells.
  SCREE_INLINE Vec3 corner() const { return kTileEdge * Vec3{1.0 * x, 1.0 * y, 1.0 * z}; }

  SCREE_INLINE TileKey key() const { return morton_key(x, y, z); }
  SCREE_INLINE Cell cell() const { return {x, y, z}; }
};

// The tile that lies so many further along each axis.
SCREE_INLINE Tile diagonal_from(Tile tile, int steps) { return tile + Tile{steps, steps, steps}; }

// The offset from a patch's first tile to its nth.
SCREE_INLINE Tile patch_offset(int n) { return {n >> 2, n >> 1 & 1, n & 1}; }

// The tiles of a batch's patch, as indices into the grid.
struct PatchTiles {
  static constexpr int kAbsent = -1;  // for those that plane strain lacks

  int of[kPatchTiles];
};

// In plane strain there is one layer of nodes, at y = 0.
struct GridGeometry {
  double cell = 1;
  bool planar = false;
  double cell_volume = 1;  // m3; in plane strain, a cell is as thick as the domain
  Tile period;             // the tiles between periodic sides along each axis, or 0

  SCREE_INLINE bool is_periodic() const { return period.x + period.y > 0; }
  // The tile that stands for this one. Only those from 0 up to the period exist.
  SCREE_INLINE Tile in_period(Tile tile) const {
    const auto wrapped = [](int index, int count) {
      return count > 0 ? (index % count + count) % count : index;
    };
    return {wrapped(tile.x, period.x), wrapped(tile.y, period.y), tile.z};
  }
  SCREE_INLINE Vec3 shift_into_period(Tile tile) const {
    return cell * (in_period(tile) - tile).corner();
  }
  // A position between the periodic sides. Points are stored up to a few cells beyond the upper
  // one.
  SCREE_INLINE Vec3 in_period(Vec3 position) const {
    const Vec3 length = cell * period.corner();
    for (int axis = 0; axis < 2; ++axis) {
      if (length[axis] > 0) position[axis] -= length[axis] * floor(position[axis] / length[axis]);
    }
    return position;
  }
  // Whether the tiles from `low` to `high` lie on both sides of a periodic side.
  SCREE_INLINE bool wraps(Tile low, Tile high) const {
    return is_periodic() && !(in_period(low) == low && in_period(high) == high);
  }

  SCREE_INLINE Tile tile_of_point(Vec3 position) const {
    return tile_of_node(position - uniform(kSortedFrom * cell));
  }
  // The tile of the last node that is not beyond the position.
  SCREE_INLINE Tile tile_of_node(Vec3 position) const {
    const auto along = [&](double x) {
      return static_cast<int>(
          clamp(floor(x / (kTileEdge * cell)), -1.0 * kFarthestTile, 1.0 * kFarthestTile));
    };
    return {along(position.x), planar ? 0 : along(position.y), along(position.z)};
  }
  SCREE_INLINE Vec3 node_position(Tile tile, int node) const {
    const int i = node / (kTileEdge * kTileEdge), j = node / kTileEdge % kTileEdge,
              k = node % kTileEdge;
    return cell * (tile.corner() + Vec3{1.0 * i, 1.0 * j, 1.0 * k});
  }
  SCREE_INLINE Box nodes_of(Tile tile) const {
    return {node_position(tile, 0), node_position(tile, kTileNodes - 1)};
  }
  // The box in which the tile's points lie just after a sort.
  SCREE_INLINE Box points_of(Tile tile) const {
    const Vec3 low = cell * (tile.corner() + uniform(kSortedFrom));
    Box box{low, low + uniform(kTileEdge * cell)};
    if (planar) box.low.y = box.high.y = 0;
    return box;
  }
  SCREE_INLINE bool patch_has(int n) const { return !planar || patch_offset(n).y == 0; }
};

// Visits the tiles from `low` to `high`, both included.
SCREE_ANY_CALLER
template <class Visit>
SCREE_FUNCTION void for_tiles(Tile low, Tile high, const Visit& visit) {
  for (int x = low.x; x <= high.x; ++x) {
    for (int y = low.y; y <= high.y; ++y) {
      for (int z = low.z; z <= high.z; ++z) visit(Tile{x, y, z});
    }
  }
}

}  // namespace scree::mpm

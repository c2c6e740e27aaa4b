// A raster of heights as kernels see it. Its triangles are made when they are asked for.
//
// There is a vertex at the centre of each cell, and a square between each four. A square with four
// heights is two facets, split from south-west to north-east, and one with three is a single facet.
// Facet 4 s + k is square s without its corner k.
#pragma once

#include "scree/physics/plan.hpp"
#include "scree/physics/triangle.hpp"

namespace scree {

// Stands for the neighbour of a facet where the terrain ends.
inline constexpr int kNoFacet = -1;

// A node of the raster's quadtree, which bounds a group of squares by a box and a disc. Tiles of
// level 0 are four squares wide, and each level doubles that.
struct RasterTile {
  float low, high;  // of the heights; low > high without any
  float centre_height, normal[3], radius, thickness;
};

class Raster {
 public:
  static constexpr int kMostLevels = 24;
  static constexpr int kMostCells = 1 << 28;  // so that facets can be numbered

  // Squares from (column, row) up to but not including (end_column, end_row).
  struct Window {
    int column, row, end_column, end_row;
  };

  Raster() = default;
  // Heights are NaN on nodata. All coordinates are relative to `origin`.
  Raster(const PlanGrid& grid, const double* heights, const RasterTile* tiles, Vec3 origin)
      : grid_(grid.shifted(plan(-origin))), heights_(heights), tiles_(tiles), base_(origin.z) {
    const bool along_both = dot(grid.next_column, {1, 1}) * dot(grid.next_row, {1, 1}) > 0;
    const int turn = cross(grid.next_column, grid.next_row) > 0 ? 1 : 3;
    for (int k = 0; k < 4; ++k) {
      const int step = ((along_both ? 0 : 1) + turn * k) % 4;
      ring_[k] = {step == 1 || step == 2 ? 1 : 0, step / 2};
    }
    do {
      level_start_[levels_ + 1] = level_start_[levels_] + across(levels_) * down(levels_);
      ++levels_;
    } while (across(levels_ - 1) * down(levels_ - 1) > 1);
  }

  SCREE_INLINE bool empty() const { return levels_ == 0; }
  SCREE_INLINE int levels() const { return levels_; }
  SCREE_INLINE int tile_count() const { return level_start_[levels_]; }
  SCREE_INLINE int across(int level) const { return ((grid_.columns - 2) >> (level + 2)) + 1; }
  SCREE_INLINE int down(int level) const { return ((grid_.rows - 2) >> (level + 2)) + 1; }
  SCREE_INLINE int tile_index(int level, int i, int j) const {
    return level_start_[level] + j * across(level) + i;
  }
  SCREE_INLINE Window window(int level, int i, int j) const {
    const int shift = level + 2;
    return {i << shift, j << shift, min((i + 1) << shift, grid_.columns - 1),
            min((j + 1) << shift, grid_.rows - 1)};
  }
  SCREE_INLINE Window whole() const { return {0, 0, grid_.columns - 1, grid_.rows - 1}; }
  // The squares that reach into the box with that middle and half-size.
  SCREE_INLINE Window within(Vec2 place, double half) const {
    const Vec2 at = grid_.in_cells(place) - Vec2{0.5, 0.5};
    const double scale = half / fabs(cross(grid_.next_column, grid_.next_row));
    const double columns = scale * (fabs(grid_.next_row.x) + fabs(grid_.next_row.y)),
                 rows = scale * (fabs(grid_.next_column.x) + fabs(grid_.next_column.y));
    const auto index = [](double value, int count) {
      return static_cast<int>(clamp(value, 0.0, count - 1.0));
    };
    return {index(at.x - columns, grid_.columns), index(at.y - rows, grid_.rows),
            index(at.x + columns + 1, grid_.columns), index(at.y + rows + 1, grid_.rows)};
  }
  SCREE_INLINE Vec2 middle(const Window& w) const {
    return grid_.place({0.5 * (w.column + w.end_column + 1), 0.5 * (w.row + w.end_row + 1)});
  }
  SCREE_INLINE Vec3 vertex(int column, int row) const {
    return at_height(grid_.place({column + 0.5, row + 0.5}), height(column, row));
  }

  // The cell under corner k of a facet.
  SCREE_INLINE int cell_of(int f, int k) const { return f / 4 + offset(f + 1 + k); }
  SCREE_FUNCTION Triangle triangle(int f) const {
    return triangle(f / 4 % grid_.columns, f / 4 / grid_.columns, f % 4);
  }
  // Calls visit(facet, triangle) for each facet of a square.
  template <class Visit>
  SCREE_INLINE void each_facet(int column, int row, const Visit& visit) const {
    const int gap = gap_in(column, row), first = 4 * (row * grid_.columns + column);
    if (gap == kEmpty) return;
    for (int k = gap == kFull ? 1 : gap; k < 4; k += gap == kFull ? 2 : 4)
      visit(first + k, triangle(column, row, k));
  }

  template <class Visit>
  SCREE_INLINE void each_facet(const Window& w, const Visit& visit) const {
    for (int row = w.row; row < w.end_row; ++row) {
      for (int column = w.column; column < w.end_column; ++column) each_facet(column, row, visit);
    }
  }

  // The facet across edge k. Edges 0 and 1 are sides of the square, and edge 2 is its diagonal.
  SCREE_FUNCTION int neighbour(int f, int k) const {
    int column = f / 4 % grid_.columns, row = f / 4 / grid_.columns;
    if (k == 2) return gap_in(column, row) == kFull ? f ^ 2 : kNoFacet;
    const int side = (f + 1 + k) % 4, next = (side + 1) % 4;
    column += ring_[side].column + ring_[next].column - 1;
    row += ring_[side].row + ring_[next].row - 1;
    if (min(column, row) < 0 || column > grid_.columns - 2 || row > grid_.rows - 2) return kNoFacet;
    const int gap = gap_in(column, row), first = 4 * (row * grid_.columns + column);
    if (gap == kFull) return first + (side % 2 == 1 ? side : next);
    return gap == side || gap == next ? first + gap : kNoFacet;
  }

  // The height of the surface, or minus infinity where there is none.
  SCREE_FUNCTION double height_at(Vec2 place) const {
    constexpr double kSlack = 1e-9;  // cells
    const Vec2 at = grid_.in_cells(place) - Vec2{0.5, 0.5};
    const bool over = min(at.x, at.y) > -kSlack && at.x < grid_.columns - 1 + kSlack &&
                      at.y < grid_.rows - 1 + kSlack;
    if (!over) return -kInfinity;
    const int column = min(static_cast<int>(at.x), grid_.columns - 2),
              row = min(static_cast<int>(at.y), grid_.rows - 2);
    const int gap = gap_in(column, row);
    for (int k = 0; k < 4; ++k) {
      if (gap == kFull ? k % 2 == 0 : k != gap) continue;
      // Interpolates from the corner at which the facet has its right angle.
      const Corner apex = ring_[(k + 2) % 4];
      const double u = fabs(at.x - column - apex.column), v = fabs(at.y - row - apex.row);
      if (u + v > 1 + kSlack) continue;
      const double z = height(column + apex.column, row + apex.row);
      return z + u * (height(column + 1 - apex.column, row + apex.row) - z) +
             v * (height(column + apex.column, row + 1 - apex.row) - z);
    }
    return -kInfinity;
  }

  // See TerrainView::search. It starts at the lowest level at which four tiles cover the limit.
  template <class Skips, class Visit>
  SCREE_INLINE void search(Vec3 point, const double& limit, const Skips& skips,
                           const Visit& visit) const {
    const Window near = within(plan(point), sqrt(limit));
    const int widest = max(near.end_column - near.column, near.end_row - near.row);
    if (near.column >= near.end_column || near.row >= near.end_row) return;
    int top = 0;
    while (top + 1 < levels_ && (4 << top) < widest) ++top;

    Pending stack[3 * kMostLevels + 4];
    for (int size = push(stack, 0, top, near, point); size > 0;) {
      const auto [cost, level, i, j] = stack[--size];
      if (cost > limit) continue;
      const Window all = window(level, i, j);
      if (skips(cost, disc(tiles_[tile_index(level, i, j)], all))) continue;
      const Window part{max(all.column, near.column), max(all.row, near.row),
                        min(all.end_column, near.end_column), min(all.end_row, near.end_row)};
      if (level > 0) {
        size = push(stack, size, level - 1, part, point);
        continue;
      }
      for (int row = part.row; row < part.end_row; ++row) {
        for (int column = part.column; column < part.end_column; ++column) {
          const double distance = square_box(column, row).distance_squared(point);
          if (distance <= limit && !skips(distance, BoundingDisc{})) each_facet(column, row, visit);
        }
      }
    }
  }

 private:
  static constexpr int kFull = -1, kEmpty = -2;

  struct Corner {
    int column, row;
  };
  struct Pending {
    double cost;
    int level, i, j;
  };

  SCREE_INLINE double height(int column, int row) const {
    return heights_[row * grid_.columns + column] - base_;
  }
  SCREE_INLINE int offset(int k) const {
    return ring_[k % 4].row * grid_.columns + ring_[k % 4].column;
  }
  // The one corner of a square that has no height, or kFull, or kEmpty.
  SCREE_INLINE int gap_in(int column, int row) const {
    int gap = kFull;
    for (int k = 0; k < 4; ++k) {
      const double z = heights_[row * grid_.columns + column + offset(k)];
      if (!(z < kInfinity)) gap = gap == kFull ? k : kEmpty;
    }
    return gap;
  }
  SCREE_INLINE Triangle triangle(int column, int row, int without) const {
    const auto corner = [&](int k) {
      const Corner at = ring_[(without + k) % 4];
      return vertex(column + at.column, row + at.row);
    };
    return triangle_of(corner(1), corner(2), corner(3));
  }

  SCREE_INLINE Box box(const Window& w, double low, double high) const {
    const Vec2 a = 0.5 * (w.end_column - w.column) * grid_.next_column,
               b = 0.5 * (w.end_row - w.row) * grid_.next_row;
    const Vec2 half{fabs(a.x) + fabs(b.x), fabs(a.y) + fabs(b.y)};
    return {at_height(middle(w) - half, low), at_height(middle(w) + half, high)};
  }
  SCREE_INLINE Box square_box(int column, int row) const {
    double low = kInfinity, high = -kInfinity;
    for (int k = 0; k < 4; ++k) {
      // min() and max() ignore a second argument that is NaN.
      low = min(low, height(column + k % 2, row + k / 2));
      high = max(high, height(column + k % 2, row + k / 2));
    }
    return box({column, row, column + 1, row + 1}, low, high);
  }
  SCREE_INLINE BoundingDisc disc(const RasterTile& tile, const Window& w) const {
    return {at_height(middle(w), tile.centre_height - base_),
            {tile.normal[0], tile.normal[1], tile.normal[2]},
            tile.radius,
            tile.thickness};
  }

  // Pushes the tiles that cover a window, the nearest last, and returns the stack's new size.
  SCREE_INLINE int push(Pending* stack, int size, int level, const Window& w, Vec3 point) const {
    const int bottom = size, shift = level + 2;
    for (int j = w.row >> shift; j <= (w.end_row - 1) >> shift; ++j) {
      for (int i = w.column >> shift; i <= (w.end_column - 1) >> shift; ++i) {
        const RasterTile& tile = tiles_[tile_index(level, i, j)];
        if (tile.low > tile.high) continue;
        const double cost =
            box(window(level, i, j), tile.low - base_, tile.high - base_).distance_squared(point);
        int slot = size++;
        for (; slot > bottom && stack[slot - 1].cost < cost; --slot) stack[slot] = stack[slot - 1];
        stack[slot] = {cost, level, i, j};
      }
    }
    return size;
  }

  PlanGrid grid_;
  const double* heights_ = nullptr;
  const RasterTile* tiles_ = nullptr;
  double base_ = 0;
  Corner ring_[4] = {};  // of a square: anticlockwise from above, from an end of its diagonal
  int levels_ = 0;
  int level_start_[kMostLevels + 1] = {};
};

}  // namespace scree

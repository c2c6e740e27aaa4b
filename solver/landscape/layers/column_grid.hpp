// The grid of the land's columns. Heights are fixed-point numbers, whose unit is called a tick. No
// volume is then lost to rounding, and sums do not depend on their order.
#pragma once

#include <cstdint>

#include "scree/physics/plan.hpp"

namespace scree::landscape {

// The highest level that a Stratum can store. Only air reaches it.
inline constexpr int kMaxLevel = (1 << 29) - 1;

// Columns are numbered row by row, from the south-west.
struct ColumnGrid {
  Vec2 corner;
  double cell = 0;
  int columns = 0, rows = 0;
  double base = 0;  // m, the height of tick 0
  double tick = 0;  // m
  int floor = 0;    // ticks; all below is bedrock, and stays so
  int sea = 0;      // ticks; all that is open below is water

  SCREE_INLINE int size() const { return columns * rows; }
  // Returns -1 outside the grid.
  SCREE_INLINE int column(int i, int j) const {
    return i >= 0 && i < columns && j >= 0 && j < rows ? j * columns + i : -1;
  }
  // The neighbour to the west, east, south or north, or -1.
  SCREE_INLINE int beside(int number, int side) const {
    const int step = side % 2 == 0 ? -1 : 1;
    return column(number % columns + (side < 2 ? step : 0),
                  number / columns + (side < 2 ? 0 : step));
  }
  // The centre of the first column is at (0, 0).
  SCREE_INLINE Vec2 in_cells(Vec2 place) const {
    return (1 / cell) * (place - corner) - Vec2{0.5, 0.5};
  }
  SCREE_INLINE Vec2 place(Vec2 cells) const { return corner + cell * (cells + Vec2{0.5, 0.5}); }
  SCREE_INLINE int column_at(Vec2 at) const { return on_map().cell_at(at); }
  SCREE_INLINE Vec2 centre(int column) const { return on_map().centre(column); }
  SCREE_INLINE PlanGrid on_map() const { return {corner, {cell, 0}, {0, cell}, columns, rows}; }

  SCREE_INLINE double height(double ticks) const { return base + ticks * tick; }
  SCREE_INLINE int ticks_in(double length) const {
    return static_cast<int>(clamp(length / tick + 0.5, 0.0, 1.0 * kMaxLevel));
  }
  SCREE_INLINE int level(double z) const { return ticks_in(z - base); }
  // The unit of volume, in m3: one tick of one column.
  SCREE_INLINE double unit() const { return cell * cell * tick; }
};

// Bilinear interpolation between the four columns around a place.
struct BilinearStencil {
  int i, j;
  double u, v;

  SCREE_INLINE BilinearStencil(const ColumnGrid& grid, Vec2 place) {
    const Vec2 at = grid.in_cells(place);
    i = static_cast<int>(clamp(floor(at.x), 0.0, grid.columns - 2.0));
    j = static_cast<int>(clamp(floor(at.y), 0.0, grid.rows - 2.0));
    u = at.x - i, v = at.y - j;
  }
  SCREE_INLINE int column(const ColumnGrid& grid, int corner) const {
    return (j + corner / 2) * grid.columns + i + corner % 2;
  }
  SCREE_INLINE double weight(int corner) const {
    return (corner % 2 == 1 ? u : 1 - u) * (corner / 2 == 1 ? v : 1 - v);
  }
  SCREE_INLINE double blend(const double (&values)[4]) const {
    return weight(0) * values[0] + weight(1) * values[1] + weight(2) * values[2] +
           weight(3) * values[3];
  }
  // The gradient is per cell, and not per metre.
  SCREE_INLINE Vec2 gradient(const double (&values)[4]) const {
    return {(1 - v) * (values[1] - values[0]) + v * (values[3] - values[2]),
            (1 - u) * (values[2] - values[0]) + u * (values[3] - values[1])};
  }
};

// Calls visit(column, squared distance) for the columns within `radius` of a place.
template <class Visit>
SCREE_INLINE void each_column_near(const ColumnGrid& grid, Vec2 place, double radius,
                                   const Visit& visit) {
  const Vec2 at = grid.in_cells(place);
  const double reach = radius / grid.cell;
  for (int j = static_cast<int>(max(ceil(at.y - reach), 0.0));
       j <= min(at.y + reach, grid.rows - 1.0); ++j) {
    const double half = sqrt(max(square(reach) - square(j - at.y), 0.0));
    for (int i = static_cast<int>(max(ceil(at.x - half), 0.0));
         i <= min(at.x + half, grid.columns - 1.0); ++i)
      visit(j * grid.columns + i, (square(i - at.x) + square(j - at.y)) * square(grid.cell));
  }
}

// Shares out a whole number by weights. Rounding the running sum makes the parts add up exactly.
class Apportionment {
 public:
  // `weights` is the sum of all the weights that next() will be given.
  SCREE_INLINE Apportionment(std::int64_t whole, double weights)
      : whole_(whole), scale_(weights > 0 ? static_cast<double>(whole) / weights : 0) {}

  SCREE_INLINE std::int64_t next(double weight) {
    passed_ += weight;
    const std::int64_t before = given_;
    given_ = min(static_cast<std::int64_t>(floor(passed_ * scale_ + 0.5)), whole_);
    return given_ - before;
  }
  SCREE_INLINE std::int64_t given() const { return given_; }

 private:
  std::int64_t whole_, given_ = 0;
  double scale_, passed_ = 0;
};

}  // namespace scree::landscape

// Positions in plan view, that is, on the map, and grids of cells over it.
#pragma once

#include "scree/physics/vector.hpp"

namespace scree {

struct Vec2 {
  double x = 0, y = 0;

  bool operator==(const Vec2&) const = default;
};

SCREE_INLINE Vec2 operator+(Vec2 a, Vec2 b) { return {a.x + b.x, a.y + b.y}; }
SCREE_INLINE Vec2 operator-(Vec2 a, Vec2 b) { return {a.x - b.x, a.y - b.y}; }
SCREE_INLINE Vec2 operator*(double s, Vec2 a) { return {s * a.x, s * a.y}; }
SCREE_INLINE double dot(Vec2 a, Vec2 b) { return a.x * b.x + a.y * b.y; }
// Positive if b points to the left of a.
SCREE_INLINE double cross(Vec2 a, Vec2 b) { return a.x * b.y - a.y * b.x; }
SCREE_INLINE double norm(Vec2 a) { return sqrt(dot(a, a)); }
SCREE_INLINE Vec2 plan(Vec3 a) { return {a.x, a.y}; }
SCREE_INLINE Vec3 at_height(Vec2 a, double z) { return {a.x, a.y, z}; }

// Cells are numbered row by row, in the order that a raster stores them.
struct PlanGrid {
  Vec2 corner;  // the outer corner of the first cell
  Vec2 next_column, next_row;
  int columns = 0, rows = 0;

  // The centre of the first cell is at (0.5, 0.5).
  SCREE_INLINE Vec2 place(Vec2 in_cells) const {
    return corner + in_cells.x * next_column + in_cells.y * next_row;
  }
  SCREE_INLINE Vec2 in_cells(Vec2 place) const {
    const Vec2 way = place - corner;
    return (1 / cross(next_column, next_row)) * Vec2{cross(way, next_row), cross(next_column, way)};
  }
  // Returns -1 outside the grid.
  SCREE_INLINE int cell_of(Vec2 in_cells) const {
    const bool inside =
        in_cells.x >= 0 && in_cells.x < columns && in_cells.y >= 0 && in_cells.y < rows;
    return inside ? static_cast<int>(in_cells.y) * columns + static_cast<int>(in_cells.x) : -1;
  }
  SCREE_INLINE int cell_at(Vec2 place) const { return cell_of(in_cells(place)); }
  SCREE_INLINE Vec2 centre(int cell) const {
    const int row = cell / columns;
    return place({cell % columns + 0.5, row + 0.5});
  }
  SCREE_INLINE int size() const { return columns * rows; }
  SCREE_INLINE PlanGrid shifted(Vec2 by) const {
    return {corner + by, next_column, next_row, columns, rows};
  }
  SCREE_INLINE Box bounds() const {
    Box box;
    for (int k = 0; k < 4; ++k)
      box.include(at_height(place({k & 1 ? 1.0 * columns : 0, k & 2 ? 1.0 * rows : 0}), 0));
    return box;
  }
};

}  // namespace scree

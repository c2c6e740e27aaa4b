// Periodic boundaries, and the grid of a cell list.
#pragma once

#include "scree/physics/vector.hpp"

namespace scree::grains {

// Space may repeat along x and y, starting from the origin. A length of 0 means that it does not.
struct Periodicity {
  Vec3 length, inverse;

  SCREE_INLINE bool repeats() const { return length.x + length.y > 0; }
  // The minimum image convention: the shortest offset that leads to an image of the same place.
  SCREE_INLINE Vec3 minimum_image(Vec3 way) const {
    if (!repeats()) return way;
    return {way.x - length.x * std::rint(way.x * inverse.x),
            way.y - length.y * std::rint(way.y * inverse.y), way.z};
  }
  SCREE_INLINE Vec3 wrapped(Vec3 place) const {
    if (!repeats()) return place;
    return {place.x - length.x * floor(place.x * inverse.x),
            place.y - length.y * floor(place.y * inverse.y), place.z};
  }
};

// Consecutive cells along one axis, which may wrap round the end of the grid.
struct CellRange {
  int first, count;
};

// The grid wraps round in every direction, so it can follow a period. A grain that flies out of it
// shares a cell with distant grains, which costs a few distance tests and no memory.
struct CellGrid {
  Vec3 corner, inverse;  // the lower corner, and the inverses of a cell's edges
  int cells[3] = {1, 1, 1};

  CellGrid() = default;
  // The cells have at least that edge. They cover the box, unless that would take more than `most`.
  CellGrid(const Box& box, double edge, const Periodicity& period, double most) {
    if (box.empty()) return;
    Vec3 counts;
    for (int axis = 0; axis < 3; ++axis) {
      const double length = period.length[axis];
      counts[axis] =
          length > 0 ? max(floor(length / edge), 1.0) : floor(box.size()[axis] / edge) + 3;
    }
    while (counts.x * counts.y * counts.z > max(most, 1.0)) {
      double& longest = counts[longest_axis(counts)];
      longest = ceil(longest / 2);
    }
    for (int axis = 0; axis < 3; ++axis) {
      const bool repeats = period.length[axis] > 0;
      cells[axis] = static_cast<int>(counts[axis]);
      corner[axis] = repeats ? 0 : box.low[axis] - edge;
      inverse[axis] = repeats ? counts[axis] * period.inverse[axis] : 1 / edge;
    }
  }

  SCREE_INLINE int size() const { return cells[0] * cells[1] * cells[2]; }
  SCREE_INLINE int index(int i, int j, int k) const { return (k * cells[1] + j) * cells[0] + i; }
  // Wraps a cell's number, which must be under twice the count along that axis.
  SCREE_INLINE int round(int number, int axis) const {
    return number < cells[axis] ? number : number - cells[axis];
  }

  SCREE_INLINE CellRange run(double low, double high, int axis) const {
    const double count = cells[axis], last = floor((high - corner[axis]) * inverse[axis]);
    double first = floor((low - corner[axis]) * inverse[axis]);
    const double length = min(last - first + 1, count);
    if (first < 0 || first >= count)
      first = clamp(first - count * floor(first / count), 0.0, count - 1);
    return {static_cast<int>(first), static_cast<int>(length)};
  }
  SCREE_INLINE int cell_at(Vec3 p) const {
    return index(run(p.x, p.x, 0).first, run(p.y, p.y, 1).first, run(p.z, p.z, 2).first);
  }

  // Calls visit(first, end) for ranges of cells that together hold everything within reach of p.
  template <class Visit>
  SCREE_INLINE void each_cell_range(Vec3 p, double reach, const Visit& visit) const {
    const CellRange x = run(p.x - reach, p.x + reach, 0), y = run(p.y - reach, p.y + reach, 1),
                    z = run(p.z - reach, p.z + reach, 2);
    const int end = x.first + x.count;
    for (int k = z.first; k < z.first + z.count; ++k) {
      for (int j = y.first; j < y.first + y.count; ++j) {
        const int row = index(0, round(j, 1), round(k, 2));
        visit(row + x.first, row + min(end, cells[0]));
        if (end > cells[0]) visit(row, row + end - cells[0]);
      }
    }
  }
};

}  // namespace scree::grains

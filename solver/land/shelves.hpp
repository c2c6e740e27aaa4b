// The spaces between one bedrock and the next, on which loose material lies and slides.
#pragma once

#include "scree/solver/land/stacks.hpp"

namespace scree::land {

// Its rocks lie under its sand.
struct Shelf {
  int column, floor, roof;
  int rocks, sand;

  SCREE_INLINE int& amount(Stuff stuff) { return stuff == Stuff::kRocks ? rocks : sand; }
  SCREE_INLINE int base(Stuff stuff) const { return stuff == Stuff::kRocks ? floor : floor + rocks; }
  SCREE_INLINE int top(Stuff stuff) const {
    return floor + rocks + (stuff == Stuff::kRocks ? 0 : sand);
  }
  SCREE_INLINE int room() const { return roof - floor - rocks - sand; }
};

struct Shelves {
  Grid grid;
  Array<int> starts;  // of each column's shelves, and then their end
  Array<Shelf> all;

  SCREE_INLINE int beside(int column, int side) const {
    const int step = side % 2 == 0 ? -1 : 1;
    return grid.column(column % grid.columns + (side < 2 ? step : 0),
                       column / grid.columns + (side < 2 ? 0 : step));
  }

  // The highest in a column whose floor is below a level, or -1.
  SCREE_INLINE int under(int column, int level) const {
    if (column < 0) return -1;
    for (int s = starts(column + 1) - 1; s >= starts(column); --s) {
      if (all(s).floor < level) return s;
    }
    return -1;
  }
};

Shelves shelves_of(const Stacks& stacks);

// Shelves whose amounts are as they were keep the order of their layers.
Stacks restacked(const Stacks& stacks, const Shelves& shelves);

}  // namespace scree::land

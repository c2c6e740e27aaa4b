// The spaces between one bedrock and the next, as one loose material sees them while it slides.
#pragma once

#include "scree/solver/landscape/layers/layer_stacks.hpp"

namespace scree::landscape {

struct LayerSlot {
  int column, floor, roof;
  int base;    // all that is loose on it would reach so high without the amount
  int amount;  // that is free to slide

  SCREE_INLINE int top() const { return base + amount; }
  SCREE_INLINE int room() const { return roof - top(); }
};

struct LayerSlots {
  ColumnGrid grid;
  LayerMaterial material;
  int skin;           // ticks of the other loose material that do not hold it
  Array<int> starts;  // of each column's shelves, and then their end
  Array<LayerSlot> all;

  // The highest in a column whose floor is below a level, or -1.
  SCREE_INLINE int under(int column, int level) const {
    if (column < 0) return -1;
    for (int s = starts(column + 1) - 1; s >= starts(column); --s) {
      if (all(s).floor < level) return s;
    }
    return -1;
  }
};

LayerSlots layer_slots_of(const LayerStacks& stacks, LayerMaterial material, double skin);

// What a shelf has gained lies on top of it.
LayerStacks restacked(const LayerStacks& stacks, const LayerSlots& slots);

}  // namespace scree::landscape

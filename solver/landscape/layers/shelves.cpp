#include "scree/solver/landscape/layers/shelves.hpp"

namespace scree::land {
namespace {

// A column with more has its loose layers merged.
constexpr int kManyLayers = 32;

// From the top down, as only what is near the surface is free.
template <class Visit>
SCREE_INLINE void each_shelf(const Layers& land, int column, Stuff stuff, int skin,
                             const Visit& visit) {
  int roof = kSky - 1, own = 0, free = 0, other = 0;
  for (int k = land.starts[column + 1] - 1; k >= land.starts[column]; --k) {
    const Stratum layer = land.strata[k];
    const int thickness = layer.top() - land.bottom(column, k);
    if (layer.stuff() == stuff) {
      own += thickness, free += other < skin ? thickness : 0;
    } else if (is_loose(layer.stuff())) {
      other += thickness;
    } else if (is_firm(layer.stuff())) {
      if (layer.top() < roof)
        visit(Shelf{column, layer.top(), roof, layer.top() + own + other - free, free});
      roof = layer.top() - thickness, own = free = other = 0;
    }
  }
}

SCREE_FUNCTION void merge(Column& column, const Shelf& shelf, Stuff on_top) {
  BySolid amounts;
  for (int k = 0; k < column.size(); ++k) {
    if (is_loose(column[k].stuff()) && column.bottom(k) >= shelf.floor &&
        column[k].top() <= shelf.roof)
      amounts[column[k].stuff()] += column[k].top() - column.bottom(k);
  }
  const Stuff below = on_top == Stuff::kSand ? Stuff::kRocks : Stuff::kSand;
  column.carve(shelf.floor, shelf.roof);
  column.fill(shelf.floor, static_cast<int>(amounts[below]), below);
  column.fill(shelf.floor, static_cast<int>(amounts[on_top]), on_top);
}

}  // namespace

Shelves shelves_of(const Stacks& stacks, Stuff stuff, double skin) {
  const Layers land = stacks.view();
  const int columns = land.grid.size(), ticks = max(land.grid.ticks_in(skin), 1);
  const auto starts = blank_array<int>("scree::land::shelf_starts", columns + 1);
  const int count = sum_before(
      Space(), "scree::land::count_shelves", columns + 1,
      KOKKOS_LAMBDA(int column, int& before, bool is_final) {
        if (is_final) starts(column) = before;
        if (column < columns)
          each_shelf(land, column, stuff, ticks, [&](const Shelf& /*shelf*/) { ++before; });
      });
  const auto all = blank_array<Shelf>("scree::land::shelves", count);
  for_each(
      Space(), "scree::land::shelves", columns, KOKKOS_LAMBDA(int column) {
        int next = starts(column + 1);
        each_shelf(land, column, stuff, ticks, [&](const Shelf& shelf) { all(--next) = shelf; });
      });
  return {land.grid, stuff, ticks, starts, all};
}

Stacks restacked(const Stacks& stacks, const Shelves& shelves) {
  const Layers land = stacks.view();
  const Stuff stuff = shelves.stuff;
  // From the top down, since a shelf that is overfull spills into the one above.
  return rewritten(
      stacks, "scree::land::restack", KOKKOS_LAMBDA(int number, Column& column) {
        int next = shelves.starts(number + 1);
        each_shelf(land, number, stuff, shelves.skin, [&](const Shelf& was) {
          const int gain = shelves.all(--next).amount - was.amount;
          if (gain == 0) return;
          const auto low = static_cast<int>(
              column.sink(was.top(), max(-gain, 0), [&](Stuff old) { return old == stuff; }));
          if (gain < 0)
            column.repaint(low, was.top(),
                           [&](Stuff old) { return old == stuff ? Stuff::kAir : old; });
          column.fill(was.top(), gain, stuff);
          if (column.size() > kManyLayers) merge(column, was, stuff);
        });
      });
}

}  // namespace scree::land

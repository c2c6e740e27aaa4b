#include "scree/solver/land/shelves.hpp"

namespace scree::land {
namespace {

template <class Visit>
SCREE_INLINE void each_shelf(const Layers& land, int column, const Visit& visit) {
  Shelf shelf{column, 0, kSky - 1, 0, 0};
  land.each_layer(column, [&](Stuff stuff, int bottom, int top) {
    if (is_loose(stuff)) shelf.amount(stuff) += top - bottom;
    if (!is_firm(stuff)) return;
    if (bottom > shelf.floor) visit(Shelf{column, shelf.floor, bottom, shelf.rocks, shelf.sand});
    shelf = {column, top, kSky - 1, 0, 0};
  });
  if (land.has_ground(column)) visit(shelf);
}

}  // namespace

Shelves shelves_of(const Stacks& stacks) {
  const Layers land = stacks.view();
  const int columns = land.grid.size();
  const auto starts = blank_array<int>("scree::land::shelf_starts", columns + 1);
  const int count = sum_before(Space(), "scree::land::count_shelves", columns + 1, KOKKOS_LAMBDA(int column, int& before, bool is_final) {
    if (is_final) starts(column) = before;
    if (column < columns) each_shelf(land, column, [&](const Shelf& /*shelf*/) { ++before; });
  });
  const auto all = blank_array<Shelf>("scree::land::shelves", count);
  for_each(Space(), "scree::land::shelves", columns, KOKKOS_LAMBDA(int column) {
    int next = starts(column);
    each_shelf(land, column, [&](const Shelf& shelf) { all(next++) = shelf; });
  });
  return {land.grid, starts, all};
}

Stacks restacked(const Stacks& stacks, const Shelves& shelves) {
  const Layers land = stacks.view();
  return rewritten(stacks, "scree::land::restack", KOKKOS_LAMBDA(int number, Column& column) {
    // All are cleared before any is filled, since one that is overfull spills into the next.
    for (int pass = 0; pass < 2; ++pass) {
      int next = shelves.starts(number);
      each_shelf(land, number, [&](const Shelf& was) {
        const Shelf& now = shelves.all(next++);
        if (now.rocks == was.rocks && now.sand == was.sand) return;
        if (pass == 0) return column.carve(now.floor, now.roof);
        column.fill(now.floor, now.rocks, Stuff::kRocks);
        column.fill(now.floor, now.sand, Stuff::kSand);
      });
    }
  });
}

}  // namespace scree::land

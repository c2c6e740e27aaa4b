#include "scree/solver/landscape/layers/layer_slots.hpp"

namespace scree::landscape {
namespace {

// A column with more has its loose layers merged.
constexpr int kManyLayers = 32;

// From the top down, as only what is near the surface is free.
template <class Visit>
SCREE_INLINE void each_slot(const LayerStacksView& land, int column, LayerMaterial material,
                            int skin, const Visit& visit) {
  int roof = kMaxLevel - 1, own = 0, free = 0, other = 0;
  for (int k = land.starts[column + 1] - 1; k >= land.starts[column]; --k) {
    const Stratum layer = land.strata[k];
    const int thickness = layer.top() - land.bottom(column, k);
    if (layer.material() == material) {
      own += thickness, free += other < skin ? thickness : 0;
    } else if (is_loose(layer.material())) {
      other += thickness;
    } else if (is_firm(layer.material())) {
      if (layer.top() < roof)
        visit(LayerSlot{column, layer.top(), roof, layer.top() + own + other - free, free});
      roof = layer.top() - thickness, own = free = other = 0;
    }
  }
}

SCREE_FUNCTION void merge(Column& column, const LayerSlot& slot, LayerMaterial on_top) {
  PerSolid amounts;
  for (int k = 0; k < column.size(); ++k) {
    if (is_loose(column[k].material()) && column.bottom(k) >= slot.floor &&
        column[k].top() <= slot.roof)
      amounts[column[k].material()] += column[k].top() - column.bottom(k);
  }
  const LayerMaterial below =
      on_top == LayerMaterial::kSand ? LayerMaterial::kRocks : LayerMaterial::kSand;
  column.carve(slot.floor, slot.roof);
  column.fill(slot.floor, static_cast<int>(amounts[below]), below);
  column.fill(slot.floor, static_cast<int>(amounts[on_top]), on_top);
}

}  // namespace

LayerSlots layer_slots_of(const LayerStacks& stacks, LayerMaterial material, double skin) {
  const LayerStacksView land = stacks.view();
  const int columns = land.grid.size(), ticks = max(land.grid.ticks_in(skin), 1);
  const auto starts = uninitialised_array<int>("scree::landscape::slot_starts", columns + 1);
  const int count = parallel_scan(
      Space(), "scree::landscape::count_slots", columns + 1,
      KOKKOS_LAMBDA(int column, int& before, bool is_final) {
        if (is_final) starts(column) = before;
        if (column < columns)
          each_slot(land, column, material, ticks, [&](const LayerSlot& /*shelf*/) { ++before; });
      });
  const auto all = uninitialised_array<LayerSlot>("scree::landscape::slots", count);
  parallel_for(
      Space(), "scree::landscape::slots", columns, KOKKOS_LAMBDA(int column) {
        int next = starts(column + 1);
        each_slot(land, column, material, ticks,
                  [&](const LayerSlot& slot) { all(--next) = slot; });
      });
  return {land.grid, material, ticks, starts, all};
}

LayerStacks restacked(const LayerStacks& stacks, const LayerSlots& slots) {
  const LayerStacksView land = stacks.view();
  const LayerMaterial material = slots.material;
  // From the top down, since a shelf that is overfull spills into the one above.
  return rewritten(
      stacks, "scree::landscape::restack", KOKKOS_LAMBDA(int number, Column& column) {
        int next = slots.starts(number + 1);
        each_slot(land, number, material, slots.skin, [&](const LayerSlot& was) {
          const int gain = slots.all(--next).amount - was.amount;
          if (gain == 0) return;
          const auto low = static_cast<int>(column.sink(
              was.top(), max(-gain, 0), [&](LayerMaterial old) { return old == material; }));
          if (gain < 0)
            column.repaint(low, was.top(), [&](LayerMaterial old) {
              return old == material ? LayerMaterial::kAir : old;
            });
          column.fill(was.top(), gain, material);
          if (column.size() > kManyLayers) merge(column, was, material);
        });
      });
}

}  // namespace scree::landscape

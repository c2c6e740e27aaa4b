#include "scree/solver/landscape/layers/stabilise.hpp"

#include "scree/solver/core/errors.hpp"
#include "scree/solver/core/text.hpp"

namespace scree::landscape {
namespace {

// The space between one bedrock and the next, as one loose material sees it while it slides. The
// number of slots cannot change during a slide, so kernels can move amounts between them in place.
struct LayerSlot {
  int column, floor, roof;
  int base;    // the level that the loose layers would reach without `amount`
  int amount;  // ticks that are free to slide

  SCREE_INLINE int top() const { return base + amount; }
  SCREE_INLINE int room() const { return roof - top(); }
};

struct LayerSlots {
  ColumnGrid grid;
  LayerMaterial material;
  int skin;           // ticks; a thinner cover of the other loose material does not hold it
  Array<int> starts;  // of each column's slots, and then their end
  Array<LayerSlot> all;

  // The highest slot in a column whose floor is below a level, or -1.
  SCREE_INLINE int under(int column, int level) const {
    if (column < 0) return -1;
    for (int s = starts(column + 1) - 1; s >= starts(column); --s) {
      if (all(s).floor < level) return s;
    }
    return -1;
  }
};

// A column with more layers than this has its loose layers merged.
constexpr int kManyLayers = 32;

// Goes from the top down, since only the material near the surface is free.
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
  const LayerMaterial below =
      on_top == LayerMaterial::kSand ? LayerMaterial::kRocks : LayerMaterial::kSand;
  const int lower = column.thickness(slot.floor, slot.roof, set_of(below)),
            upper = column.thickness(slot.floor, slot.roof, set_of(on_top));
  column.carve(slot.floor, slot.roof);
  column.fill(slot.floor, lower, below);
  column.fill(slot.floor, upper, on_top);
}

LayerSlots layer_slots_of(const LayerStacks& stacks, LayerMaterial material, double skin) {
  const LayerStacksView land = stacks.view();
  const int columns = land.grid.size(), ticks = max(land.grid.ticks_in(skin), 1);
  const auto starts = uninitialised_array<int>("scree::landscape::slot_starts", columns + 1);
  const int count = parallel_scan(
      Space(), "scree::landscape::count_slots", columns + 1,
      KOKKOS_LAMBDA(int column, int& before, bool is_final) {
        if (is_final) starts(column) = before;
        if (column < columns)
          each_slot(land, column, material, ticks, [&](const LayerSlot& /*slot*/) { ++before; });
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
  // Gains go on top of their slot. Upper slots go first, since an overfull one spills upward.
  return rewritten(
      stacks, "scree::landscape::restack", KOKKOS_LAMBDA(int number, Column& column) {
        int next = slots.starts(number + 1);
        each_slot(land, number, material, slots.skin, [&](const LayerSlot& was) {
          const int gain = slots.all(--next).amount - was.amount;
          if (gain == 0) return;
          if (gain < 0) {
            const auto low = static_cast<int>(column.sink(was.top(), -gain, set_of(material)));
            column.replace(low, was.top(), set_of(material), LayerMaterial::kAir);
          }
          column.fill(was.top(), gain, material);
          if (column.size() > kManyLayers) merge(column, was, material);
        });
      });
}

// The share of a slope's excess that one sweep moves. With more, a peak would undershoot.
constexpr double kRelaxationFactor = 0.2;
// The tolerance of the gradient, which is about 0.1 degree.
constexpr double kTolerance = 0.002;

// What a slot sheds to the west, east, south and north.
struct Flux {
  int to[4];
  int amount[4];
};

// The slope is the length of the upwind gradient, and not the steepest drop to a neighbour, which
// would make a cone an octagon. `limit` is the drop over a cell, in ticks.
SCREE_INLINE Flux flux_of(const LayerSlots& slots, int number, double limit, double trigger) {
  const LayerSlot own = slots.all(number);
  const int base = own.base, top = own.top();
  Flux flux{};
  if (top == base) return flux;
  double drops[4] = {};
  for (int side = 0; side < 4; ++side) {
    const int to = flux.to[side] = slots.under(slots.grid.beside(own.column, side), top);
    // A slot gets at most an eighth of its room from here, as others may fill it in the same sweep.
    if (to >= 0 && slots.all(to).roof > base && slots.all(to).room() >= 8)
      drops[side] = max(top - slots.all(to).top(), 0);
  }
  const double slope = norm(Vec2{max(drops[0], drops[1]), max(drops[2], drops[3])});
  if (slope <= trigger) return flux;
  const double all = drops[0] + drops[1] + drops[2] + drops[3];
  const double shed = min(kRelaxationFactor * (slope - limit) * all / slope, 1.0 * (top - base));
  // What rounding leaves goes down the steepest side. Elsewhere it could go uphill, and come back.
  int steepest = 0, rest = static_cast<int>(shed);
  for (int side = 0; side < 4; ++side) {
    rest -= flux.amount[side] = static_cast<int>(shed * (drops[side] / all));
    if (drops[side] > drops[steepest]) steepest = side;
  }
  flux.amount[steepest] += rest;
  for (int side = 0; side < 4; ++side) {
    if (flux.amount[side] > 0)
      flux.amount[side] = min(flux.amount[side], slots.all(flux.to[side]).room() / 8);
  }
  return flux;
}

// Only the active slots take part, which are those near the last fluxes. That is also why a slope
// between the two angles of repose stands until a slide reaches it.
struct Relaxation {
  LayerSlots slots;
  double limit, rest;  // ticks over a cell
  Array<int> active, next;
  Array<int> activated_in;  // for each slot, the last sweep in which it was activated
  Array<int> counter;
  Array<Flux> fluxes;
  int count = 0, sweep = 0;

  SCREE_INLINE void activate(int slot) const {
    if (activated_in(slot) == sweep || Kokkos::atomic_exchange(&activated_in(slot), sweep) == sweep)
      return;
    next(Kokkos::atomic_fetch_add(&counter(0), 1)) = slot;
  }
  SCREE_INLINE void activate_around(int slot) const {
    const LayerSlot& own = slots.all(slot);
    activate(slot);
    for (int side = 0; side < 4; ++side) {
      const int column = slots.grid.beside(own.column, side);
      if (column < 0) continue;
      for (int s = slots.starts(column); s < slots.starts(column + 1); ++s) {
        if (slots.all(s).roof > own.floor && slots.all(s).floor < own.roof) activate(s);
      }
    }
  }

  void end_sweep() {
    Kokkos::deep_copy(count, Kokkos::subview(counter, 0));
    Kokkos::deep_copy(counter, 0);
    std::swap(active, next);
    ++sweep;
  }
};

Relaxation begin_relaxation(const LayerStacks& stacks, LayerMaterial material,
                            const Settings& settings) {
  const LayerSlots slots = layer_slots_of(stacks, material, settings.skin);
  const Repose repose = material == LayerMaterial::kRocks ? settings.rocks : settings.sand;
  const double cell = slots.grid.cell / slots.grid.tick;
  const int size = static_cast<int>(slots.all.size());
  const double limit = cell * tan(radians(repose.stop)),
               slack = max(kTolerance * cell, 2 / kRelaxationFactor);
  Relaxation relaxation{.slots = slots,
                        .limit = limit,
                        .rest = limit + slack,
                        .active = uninitialised_array<int>("scree::landscape::active", size),
                        .next = uninitialised_array<int>("scree::landscape::active", size),
                        .activated_in = Array<int>("scree::landscape::activated_in", size),
                        .counter = Array<int>("scree::landscape::counter", 1),
                        .sweep = 1};
  const double trigger = cell * tan(radians(repose.start)) + slack;
  parallel_for(
      Space(), "scree::landscape::find_steep", size, KOKKOS_LAMBDA(int slot) {
        const Flux flux = flux_of(relaxation.slots, slot, limit, trigger);
        if (flux.amount[0] + flux.amount[1] + flux.amount[2] + flux.amount[3] > 0)
          relaxation.activate(slot);
      });
  relaxation.end_sweep();
  return relaxation;
}

// A Jacobi sweep: all fluxes are found before any is applied, so their order does not matter.
void sweep(Relaxation& relaxation, const Poll& poll) {
  constexpr int kSweepsPerPoll = 255;
  if (poll && relaxation.sweep % kSweepsPerPoll == 0) poll();
  ensure_capacity(relaxation.fluxes, "scree::landscape::fluxes", relaxation.count);
  const Relaxation now = relaxation;
  parallel_for(
      Space(), "scree::landscape::find_fluxes", now.count, KOKKOS_LAMBDA(int n) {
        now.fluxes(n) = flux_of(now.slots, now.active(n), now.limit, now.rest);
      });
  parallel_for(
      Space(), "scree::landscape::flux", now.count, KOKKOS_LAMBDA(int n) {
        const Flux flux = now.fluxes(n);
        int shed = 0;
        for (int side = 0; side < 4; ++side) {
          if (flux.amount[side] == 0) continue;
          Kokkos::atomic_add(&now.slots.all(flux.to[side]).amount, flux.amount[side]);
          shed += flux.amount[side];
        }
        if (shed == 0) return;
        Kokkos::atomic_add(&now.slots.all(now.active(n)).amount, -shed);
        now.activate_around(now.active(n));
      });
  relaxation.end_sweep();
}

// Adds to the slot under the point, between two sweeps. Returns how much, or -1 if there is none.
std::int64_t feed(Relaxation& relaxation, Vec3 point, std::int64_t most) {
  const Relaxation now = relaxation;
  const ColumnGrid grid = now.slots.grid;
  const int column = grid.column_at(plan(point)), level = grid.level(point.z);
  const std::int64_t fed = parallel_reduce(
      Space(), "scree::landscape::feed", 1, KOKKOS_LAMBDA(int /*one*/, std::int64_t& sum) {
        const int number = now.slots.under(column, level);
        sum = -1;
        if (number < 0 || now.slots.all(number).roof < min(level, kMaxLevel - 1)) return;
        LayerSlot& slot = now.slots.all(number);
        sum = clamp<std::int64_t>(slot.room(), 0, most);
        slot.amount += static_cast<int>(sum);
        for (int n = 0; n < now.count; ++n) now.activate(now.active(n));
        if (sum > 0) now.activate(number);
      });
  relaxation.end_sweep();
  return fed;
}

}  // namespace

// Rocks and sand take turns, since each may lay the other bare.
LayerStacks stabilised(LayerStacks stacks, const Settings& settings, const Poll& poll) {
  for (int turn = 0, stable = 0; stable < 2; ++turn) {
    Relaxation relaxation = begin_relaxation(
        stacks, turn % 2 == 0 ? LayerMaterial::kRocks : LayerMaterial::kSand, settings);
    stable = relaxation.count > 0 ? 1 : stable + 1;
    if (relaxation.count == 0) continue;
    while (relaxation.count > 0) sweep(relaxation, poll);
    stacks = restacked(stacks, relaxation.slots);
    if (poll && turn > 1) poll();
  }
  return stacks;
}

LayerStacks poured(const LayerStacks& stacks, const Settings& settings, const Pouring& pouring,
                   const Poll& poll) {
  constexpr double kCellsInASweep = 16;
  const ColumnGrid& grid = stacks.grid();
  Relaxation relaxation = begin_relaxation(stacks, pouring.material, settings);
  const std::int64_t rate = grid.ticks_in(kCellsInASweep * grid.cell);
  auto left = static_cast<std::int64_t>(min(pouring.volume / grid.unit() + 0.5, 1e18));
  for (std::int64_t fed = 1; fed > 0 || relaxation.count > 0; sweep(relaxation, poll)) {
    fed = left > 0 ? feed(relaxation, pouring.position, min(left, rate)) : 0;
    if (fed < 0)
      throw bad_input(
          text(place_text(pouring.position), " is inside the bedrock or on nodata. Move it"));
    left -= fed;
  }
  return stabilised(restacked(stacks, relaxation.slots), settings, poll);
}

}  // namespace scree::landscape

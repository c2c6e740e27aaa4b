#include "scree/solver/landscape/layers/stabilise.hpp"

#include "scree/solver/core/errors.hpp"
#include "scree/solver/core/text.hpp"
#include "scree/solver/landscape/layers/shelves.hpp"

namespace scree::land {
namespace {

// Of a slope's excess, in one sweep. With more, a peak would fall below its angle.
constexpr double kShed = 0.2;
// Of the gradient. It is about 0.1 degree.
constexpr double kTolerance = 0.002;

// What a shelf sheds to the west, east, south and north.
struct Slip {
  int to[4];
  int amount[4];
};

// The slope is the length of the upwind gradient, and not the steepest drop to a neighbour, which
// would make a cone an octagon. `limit` is the drop over a cell, in ticks.
SCREE_INLINE Slip slip_of(const Shelves& shelves, int number, double limit, double trigger) {
  const Shelf own = shelves.all(number);
  const int base = own.base, top = own.top();
  Slip slip{};
  if (top == base) return slip;
  double drops[4] = {};
  for (int side = 0; side < 4; ++side) {
    const int to = slip.to[side] = shelves.under(shelves.grid.beside(own.column, side), top);
    // An eighth of the room, as others may fill it in the same sweep.
    if (to >= 0 && shelves.all(to).roof > base && shelves.all(to).room() >= 8)
      drops[side] = max(top - shelves.all(to).top(), 0);
  }
  const double slope = norm(Vec2{max(drops[0], drops[1]), max(drops[2], drops[3])});
  if (slope <= trigger) return slip;
  const double all = drops[0] + drops[1] + drops[2] + drops[3];
  const double shed = min(kShed * (slope - limit) * all / slope, 1.0 * (top - base));
  // What rounding leaves goes down the steepest side. Elsewhere it could rise, and come back.
  int steepest = 0, rest = static_cast<int>(shed);
  for (int side = 0; side < 4; ++side) {
    rest -= slip.amount[side] = static_cast<int>(shed * (drops[side] / all));
    if (drops[side] > drops[steepest]) steepest = side;
  }
  slip.amount[steepest] += rest;
  for (int side = 0; side < 4; ++side) {
    if (slip.amount[side] > 0)
      slip.amount[side] = min(slip.amount[side], shelves.all(slip.to[side]).room() / 8);
  }
  return slip;
}

// Only the shelves that are stirred take part. That is also why a slope between the two angles
// stands until a slide reaches it.
struct Slide {
  Shelves shelves;
  double limit, rest;  // ticks over a cell
  Array<int> stirred, next;
  Array<int> stirred_in;  // for each shelf, the last sweep
  Array<int> counter;
  Array<Slip> slips;
  int count = 0, sweep = 0;

  SCREE_INLINE void stir(int shelf) const {
    if (stirred_in(shelf) == sweep || Kokkos::atomic_exchange(&stirred_in(shelf), sweep) == sweep)
      return;
    next(Kokkos::atomic_fetch_add(&counter(0), 1)) = shelf;
  }
  SCREE_INLINE void stir_around(int shelf) const {
    const Shelf& own = shelves.all(shelf);
    stir(shelf);
    for (int side = 0; side < 4; ++side) {
      const int column = shelves.grid.beside(own.column, side);
      if (column < 0) continue;
      for (int s = shelves.starts(column); s < shelves.starts(column + 1); ++s) {
        if (shelves.all(s).roof > own.floor && shelves.all(s).floor < own.roof) stir(s);
      }
    }
  }

  void end_sweep() {
    Kokkos::deep_copy(count, Kokkos::subview(counter, 0));
    Kokkos::deep_copy(counter, 0);
    std::swap(stirred, next);
    ++sweep;
  }
};

Slide begin_slide(const Stacks& stacks, Stuff stuff, const Settings& settings) {
  const Shelves shelves = shelves_of(stacks, stuff, settings.skin);
  const Repose repose = stuff == Stuff::kRocks ? settings.rocks : settings.sand;
  const double cell = shelves.grid.cell / shelves.grid.tick;
  const int size = static_cast<int>(shelves.all.size());
  const double limit = cell * tan(radians(repose.stop)), slack = max(kTolerance * cell, 2 / kShed);
  Slide slide{.shelves = shelves,
              .limit = limit,
              .rest = limit + slack,
              .stirred = blank_array<int>("scree::land::stirred", size),
              .next = blank_array<int>("scree::land::stirred", size),
              .stirred_in = Array<int>("scree::land::stirred_in", size),
              .counter = Array<int>("scree::land::counter", 1),
              .sweep = 1};
  const double trigger = cell * tan(radians(repose.start)) + slack;
  for_each(
      Space(), "scree::land::find_steep", size, KOKKOS_LAMBDA(int shelf) {
        const Slip slip = slip_of(slide.shelves, shelf, limit, trigger);
        if (slip.amount[0] + slip.amount[1] + slip.amount[2] + slip.amount[3] > 0)
          slide.stir(shelf);
      });
  slide.end_sweep();
  return slide;
}

// All slips are found before any is made, so their order does not matter.
void sweep(Slide& slide, const Pause& pause) {
  constexpr int kSweepsToAPause = 255;
  if (pause && slide.sweep % kSweepsToAPause == 0) pause();
  make_room(slide.slips, "scree::land::slips", slide.count);
  const Slide now = slide;
  for_each(
      Space(), "scree::land::find_slips", now.count, KOKKOS_LAMBDA(int n) {
        now.slips(n) = slip_of(now.shelves, now.stirred(n), now.limit, now.rest);
      });
  for_each(
      Space(), "scree::land::slip", now.count, KOKKOS_LAMBDA(int n) {
        const Slip slip = now.slips(n);
        int shed = 0;
        for (int side = 0; side < 4; ++side) {
          if (slip.amount[side] == 0) continue;
          Kokkos::atomic_add(&now.shelves.all(slip.to[side]).amount, slip.amount[side]);
          shed += slip.amount[side];
        }
        if (shed == 0) return;
        Kokkos::atomic_add(&now.shelves.all(now.stirred(n)).amount, -shed);
        now.stir_around(now.stirred(n));
      });
  slide.end_sweep();
}

// Adds to the shelf under the point, between two sweeps. Returns how much, or -1 without one.
std::int64_t feed(Slide& slide, Vec3 point, std::int64_t most) {
  const Slide now = slide;
  const Grid grid = now.shelves.grid;
  const int column = grid.column_at(plan(point)), level = grid.level(point.z);
  const std::int64_t fed = sum_over(
      Space(), "scree::land::feed", 1, KOKKOS_LAMBDA(int /*one*/, std::int64_t& sum) {
        const int number = now.shelves.under(column, level);
        sum = -1;
        if (number < 0 || now.shelves.all(number).roof < min(level, kSky - 1)) return;
        Shelf& shelf = now.shelves.all(number);
        sum = clamp<std::int64_t>(shelf.room(), 0, most);
        shelf.amount += static_cast<int>(sum);
        for (int n = 0; n < now.count; ++n) now.stir(now.stirred(n));
        if (sum > 0) now.stir(number);
      });
  slide.end_sweep();
  return fed;
}

}  // namespace

// Each may lay the other bare, so they take turns.
Stacks stabilised(Stacks stacks, const Settings& settings, const Pause& pause) {
  for (int turn = 0, stable = 0; stable < 2; ++turn) {
    Slide slide = begin_slide(stacks, turn % 2 == 0 ? Stuff::kRocks : Stuff::kSand, settings);
    stable = slide.count > 0 ? 1 : stable + 1;
    if (slide.count == 0) continue;
    while (slide.count > 0) sweep(slide, pause);
    stacks = restacked(stacks, slide.shelves);
    if (pause && turn > 1) pause();
  }
  return stacks;
}

Stacks poured(const Stacks& stacks, const Settings& settings, const Pouring& pouring,
              const Pause& pause) {
  constexpr double kCellsInASweep = 16;
  const Grid& grid = stacks.grid();
  Slide slide = begin_slide(stacks, pouring.stuff, settings);
  const std::int64_t rate = grid.ticks_in(kCellsInASweep * grid.cell);
  auto left = static_cast<std::int64_t>(min(pouring.volume / grid.unit() + 0.5, 1e18));
  for (std::int64_t fed = 1; fed > 0 || slide.count > 0; sweep(slide, pause)) {
    fed = left > 0 ? feed(slide, pouring.position, min(left, rate)) : 0;
    if (fed < 0)
      throw bad_input(
          text(place_text(pouring.position), " is inside the bedrock or on nodata. Move it"));
    left -= fed;
  }
  return stabilised(restacked(stacks, slide.shelves), settings, pause);
}

}  // namespace scree::land

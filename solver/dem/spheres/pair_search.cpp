// Makes the list of pairs.
#include "scree/solver/dem/spheres/pairs.hpp"

namespace scree::grains {
namespace {

using Entry = Pairs::Entry;

// So many spheres write their pairs into one row, which evens out its length.
constexpr int kRow = 16;

// Afterwards, the entries of cell c are those from starts[c] to starts[c + 1].
void sort_into_cells(const Space& space, const StoreView& store, const Lattice& lattice, int* cells,
                     int* starts, Entry* entries) {
  Kokkos::deep_copy(space, Array<int>(starts, lattice.size() + 2), 0);
  int* const ends = starts + 1;
  for_each(
      space, "scree::grains::count_cells", store.sphere_count, KOKKOS_LAMBDA(int n) {
        cells[n] = store.spheres[n].is_gone() ? -1 : lattice.cell_at(store.spheres[n].position);
        if (cells[n] >= 0) store.rules.add(ends[cells[n]], 1);
      });
  accumulate(space, ends, lattice.size());
  for_each(
      space, "scree::grains::fill_cells", store.sphere_count, KOKKOS_LAMBDA(int n) {
        if (cells[n] < 0) return;
        const Ball& sphere = store.spheres[n];
        int& end = ends[cells[n]];
        const int slot = store.rules.has_threads ? Kokkos::atomic_fetch_add(&end, 1) : end++;
        entries[slot] = {sphere.position, sphere.radius, n, sphere.id};
      });
}

struct Search {
  StoreView store;
  Lattice lattice;
  const int* starts;
  const Entry* entries;

  SCREE_INLINE bool is_wanted(int first, int second) const {
    const Rules& rules = store.rules;
    const Ball &a = store.spheres[first], &b = store.spheres[second];
    return min(first, second) < store.own_count &&
           (!rules.has_clumps() || rules.number(a) != rules.number(b)) &&
           (rules.kind(a).is_free() || rules.kind(b).is_free());
  }

  // Adds the pairs of one sphere to a row, and counts those too for which there is no room.
  SCREE_INLINE void around(int first, Pair* row, int room, int& count) const {
    const Ball a = store.spheres[first];
    const Period period = store.rules.period;
    const double reach = a.radius + store.rules.gap + store.rules.skin;
    int found = count;
    lattice.each_stretch(a.position, reach + a.radius, [&](int from, int to) {
      for (int n = starts[from], end = starts[to]; n < end; ++n) {
        const Entry& b = entries[n];
        const int is_near =
            norm_squared(period.shortest(a.position - b.position)) < square(reach + b.radius);
        const int is_smaller = b.radius < a.radius, is_equal = b.radius == a.radius,
                  is_later = b.id > a.id;
        // Without a branch, which would often be mispredicted.
        row[min(found, room)].second = b.index;
        found += is_near & (is_smaller | (is_equal & is_later));
      }
    });
    if (found >= room) {
      count = found;
      return;
    }
    for (int n = count; n < found; ++n) {
      if (is_wanted(first, row[n].second)) row[count++] = {first, row[n].second, Bond::kNone};
    }
  }
};

// Returns how many rows have overflowed.
std::int64_t fill_rows(const Space& space, const Search& search, int rows, int room, Pair* found,
                       int* lengths) {
  return sum_over(
      space, "scree::grains::find_pairs", rows, KOKKOS_LAMBDA(int row, std::int64_t& full) {
        Pair* const own = found + std::int64_t{row} * (room + 1);
        int count = 0;
        for (int n = row * kRow; n < min((row + 1) * kRow, search.store.sphere_count); ++n) {
          if (!search.store.spheres[n].is_gone()) search.around(n, own, room, count);
        }
        lengths[row] = count;
        full += count >= room ? 1 : 0;
      });
}

void join_rows(const Space& space, const StoreView& store, const Recall& recall, int rows, int room,
               const Pair* found, const int* starts, const PairsView& list) {
  for_each(
      space, "scree::grains::join_rows", rows, KOKKOS_LAMBDA(int row) {
        const Pair* next = found + std::int64_t{row} * (room + 1);
        for (int n = starts[row]; n < starts[row + 1]; ++n) {
          Pair& pair = list.pairs[n] = *next++;
          const Ball &a = store.spheres[pair.first], &b = store.spheres[pair.second];
          recall.each_of(a.id, [&](const Memory& memory) {
            if (memory.second != b.id) return;
            pair.bond = memory.is_bridged != 0 ? Bond::kBridged : Bond::kTouching;
            list.contacts[n] = {memory.stretch, memory.spring};
          });
        }
      });
}

int write_memories(const Space& space, const StoreView& store, const PairsView& list, Memory* all) {
  return sum_before(
      space, "scree::grains::remember_pairs", list.count,
      KOKKOS_LAMBDA(int n, int& before, bool is_final) {
        const Pair pair = list.pairs[n];
        if (pair.bond == Bond::kNone) return;
        if (is_final) {
          all[before] = {store.spheres[pair.first].id,
                         store.spheres[pair.second].id,
                         pair.bond == Bond::kBridged ? 1 : 0,
                         list.contacts[n].stretch,
                         list.contacts[n].spring,
                         {}};
        }
        ++before;
      });
}

}  // namespace

void Pairs::remember(const Space& space, const StoreView& store, int ids) {
  memories_.keep(space, write_memories(space, store, view(), memories_.blank(count_)), ids);
}

void Pairs::list(const Space& space, const StoreView& store, const Lattice& lattice) {
  const int rows = (store.sphere_count + kRow - 1) / kRow;
  make_room(cells_, "scree::grains::cells", store.sphere_count);
  make_room(cell_starts_, "scree::grains::cell_starts", lattice.size() + 2);
  make_room(entries_, "scree::grains::entries", store.sphere_count);
  make_room(row_starts_, "scree::grains::row_starts", rows + 1);
  sort_into_cells(space, store, lattice, cells_.data(), cell_starts_.data(), entries_.data());

  const Search search{store, lattice, cell_starts_.data(), entries_.data()};
  for (;; row_room_ += row_room_ / 2) {
    make_room(found_, "scree::grains::found", static_cast<std::size_t>(rows) * (row_room_ + 1));
    if (fill_rows(space, search, rows, row_room_, found_.data(), row_starts_.data()) == 0) break;
  }
  count_ = accumulate(space, row_starts_.data(), rows);
  make_room(pairs_, "scree::grains::pairs", count_);
  make_room(contacts_, "scree::grains::contacts", count_);
  join_rows(space, store, memories_.view(), rows, row_room_, found_.data(), row_starts_.data(),
            view());
}

}  // namespace scree::grains

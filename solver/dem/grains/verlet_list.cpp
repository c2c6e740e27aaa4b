// Builds the Verlet list from a cell list.
#include "scree/solver/dem/grains/verlet_list.hpp"

namespace scree::grains {
namespace {

using Entry = VerletList::Entry;

// So many spheres write their pairs into one row of a buffer, which evens out the rows' lengths.
constexpr int kRow = 16;

// A counting sort. Afterwards, the entries of cell c are those from starts[c] to starts[c + 1].
void sort_into_cells(const Space& space, const StoreView& store, const CellGrid& grid, int* cells,
                     int* starts, Entry* entries) {
  fill_array(space, Array<int>(starts, grid.size() + 2), 0);
  int* const ends = starts + 1;
  parallel_for(
      space, "scree::grains::count_cells", store.sphere_count, KOKKOS_LAMBDA(int n) {
        cells[n] = store.spheres[n].is_gone() ? -1 : grid.cell_at(store.spheres[n].position);
        if (cells[n] >= 0) store.params.add(ends[cells[n]], 1);
      });
  exclusive_scan(space, ends, grid.size());
  parallel_for(
      space, "scree::grains::fill_cells", store.sphere_count, KOKKOS_LAMBDA(int n) {
        if (cells[n] < 0) return;
        const Sphere& sphere = store.spheres[n];
        int& end = ends[cells[n]];
        const int slot = store.params.has_threads ? Kokkos::atomic_fetch_add(&end, 1) : end++;
        entries[slot] = {sphere.position, sphere.radius, n, sphere.id};
      });
}

struct Search {
  StoreView store;
  CellGrid grid;
  const int* starts;
  const Entry* entries;

  SCREE_INLINE bool is_wanted(int first, int second) const {
    const Parameters& params = store.params;
    const Sphere &a = store.spheres[first], &b = store.spheres[second];
    return min(first, second) < store.own_count &&
           (!params.has_clumps() || params.number(a) != params.number(b)) &&
           (params.species_of(a).is_free() || params.species_of(b).is_free());
  }

  // Adds the pairs of one sphere to a row. It also counts those for which there is no room.
  SCREE_INLINE void around(int first, Pair* row, int room, int& count) const {
    const Sphere a = store.spheres[first];
    const Periodicity period = store.params.period;
    const double reach = a.radius + store.params.gap + store.params.verlet_skin;
    int found = count;
    grid.each_cell_range(a.position, reach + a.radius, [&](int from, int to) {
      for (int n = starts[from], end = starts[to]; n < end; ++n) {
        const Entry& b = entries[n];
        const int is_near =
            norm_squared(period.minimum_image(a.position - b.position)) < square(reach + b.radius);
        const int is_smaller = b.radius < a.radius, is_equal = b.radius == a.radius,
                  is_later = b.id > a.id;
        // Every candidate is written, and only a hit is counted. A branch would often be
        // mispredicted.
        row[min(found, room)].second = b.index;
        found += is_near & (is_smaller | (is_equal & is_later));
      }
    });
    if (found >= room) {
      count = found;
      return;
    }
    for (int n = count; n < found; ++n) {
      if (is_wanted(first, row[n].second)) row[count++] = {first, row[n].second, PairState::kNone};
    }
  }
};

// Returns how many rows have overflowed.
std::int64_t fill_rows(const Space& space, const Search& search, int rows, int room, Pair* found,
                       int* lengths) {
  return parallel_reduce(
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

// Joins the rows into one list, and gives each pair its contact history back.
void join_rows(const Space& space, const StoreView& store, const HistoryView& histories, int rows,
               int room, const Pair* found, const int* starts, const VerletView& list) {
  parallel_for(
      space, "scree::grains::join_rows", rows, KOKKOS_LAMBDA(int row) {
        const Pair* next = found + std::int64_t{row} * (room + 1);
        for (int n = starts[row]; n < starts[row + 1]; ++n) {
          Pair& pair = list.pairs[n] = *next++;
          const Sphere &a = store.spheres[pair.first], &b = store.spheres[pair.second];
          histories.each_of(a.id, [&](const ContactHistory& saved) {
            if (saved.second != b.id) return;
            pair.state = saved.is_bridged != 0 ? PairState::kBridged : PairState::kTouching;
            list.contacts[n] = {saved.history, saved.spring};
          });
        }
      });
}

}  // namespace

void VerletList::store_history(const Space& space, const StoreView& store, int ids) {
  const VerletView list = view();
  ContactHistory* const all = histories_.blank(count_);
  const int count = parallel_scan(
      space, "scree::grains::store_pair_history", list.count,
      KOKKOS_LAMBDA(int n, int& before, bool is_final) {
        const Pair pair = list.pairs[n];
        if (pair.state == PairState::kNone) return;
        if (is_final) {
          all[before] = {store.spheres[pair.first].id,
                         store.spheres[pair.second].id,
                         pair.state == PairState::kBridged ? 1 : 0,
                         list.contacts[n].history,
                         list.contacts[n].spring,
                         {}};
        }
        ++before;
      });
  histories_.keep(space, count, ids);
}

void VerletList::build(const Space& space, const StoreView& store, const CellGrid& grid) {
  const int rows = (store.sphere_count + kRow - 1) / kRow;
  ensure_capacity(cells_, "scree::grains::cells", store.sphere_count);
  ensure_capacity(cell_starts_, "scree::grains::cell_starts", grid.size() + 2);
  ensure_capacity(entries_, "scree::grains::entries", store.sphere_count);
  ensure_capacity(row_starts_, "scree::grains::row_starts", rows + 1);
  sort_into_cells(space, store, grid, cells_.data(), cell_starts_.data(), entries_.data());

  const Search search{store, grid, cell_starts_.data(), entries_.data()};
  for (;; row_room_ += row_room_ / 2) {
    ensure_capacity(found_, "scree::grains::found",
                    static_cast<std::size_t>(rows) * (row_room_ + 1));
    if (fill_rows(space, search, rows, row_room_, found_.data(), row_starts_.data()) == 0) break;
  }
  count_ = exclusive_scan(space, row_starts_.data(), rows);
  ensure_capacity(pairs_, "scree::grains::pairs", count_);
  ensure_capacity(contacts_, "scree::grains::contacts", count_);
  join_rows(space, store, histories_.view(), rows, row_room_, found_.data(), row_starts_.data(),
            view());
}

}  // namespace scree::grains

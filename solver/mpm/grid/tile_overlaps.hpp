// Pairs items, such as blocks or probes, with the tiles of the grid that they reach.
#pragma once

#include "scree/solver/mpm/grid/grid.hpp"

namespace scree::mpm {

// An item reaches the nodes within `radius` of a box, which may be a point or empty.
struct Reach {
  Box box;
  double radius = 0;
};

struct Overlap {
  int item, tile;
  int next;  // of the same tile, or -1
};

struct OverlapView {
  const Overlap* of;  // in the order of the items
  const int* starts;  // of each item's
  const int* first_in_tile;
  int count, item_count;

  SCREE_INLINE int end_of(int item) const {
    return item + 1 < item_count ? starts[item + 1] : count;
  }

  // Calls visit(item) for those that reach a tile. On a GPU their order varies.
  template <class Visit>
  SCREE_INLINE void each_at(int tile, const Visit& visit) const {
    for (int o = count > 0 ? first_in_tile[tile] : -1; o >= 0; o = of[o].next) visit(of[o].item);
  }

  // Sums the parts of an item's overlaps, in a fixed order.
  template <class T>
  SCREE_INLINE T sum(const T* parts, int item) const {
    T total{};
    for (int o = starts[item]; o < end_of(item); ++o) total += parts[o];
    return total;
  }
};

class TileOverlaps {
 public:
  // A kernel calls reach_of(item). The view holds until the next call.
  template <class ReachOf>
  OverlapView find(const Space& space, const Grid& grid, int item_count, const ReachOf& reach_of) {
    const TileLookup lookup = grid.lookup();
    const auto starts = reserve_view(starts_, "scree::mpm::overlap_starts", item_count);
    const Array<Overlap> overlaps = overlaps_.collect(
        space, "scree::mpm::find_overlaps", item_count,
        KOKKOS_LAMBDA(int item, const Appender<Overlap>& append) {
          if (append.is_final) starts(item) = append.count;
          const Reach reach = reach_of(item);
          lookup.each_near(reach.box, reach.radius, [&](int tile) { append({item, tile, -1}); });
        });
    const auto first = reserve_view(first_in_tile_, "scree::mpm::first_overlaps", lookup.count);
    if (overlaps.size() > 0) fill_array(space, first, -1);
    // One thread of a CPU links them all, so that their order is always the same.
    const int count = overlaps_.size(), stride = kRunsOnHost ? min(count, 1) : count;
    parallel_for(
        space, "scree::mpm::link_overlaps", stride, KOKKOS_LAMBDA(int start) {
          for (int o = start; o < count; o += stride)
            overlaps(o).next = Kokkos::atomic_exchange(&first(overlaps(o).tile), o);
        });
    return {overlaps.data(), starts.data(), first.data(), overlaps_.size(), item_count};
  }

 private:
  Collection<Overlap> overlaps_;
  Array<int> starts_, first_in_tile_;
};

}  // namespace scree::mpm

// Sums of forces over the nodes that some items reach, such as the blocks or the probes.
#pragma once

#include "scree/solver/dem/bodies/block.hpp"
#include "scree/solver/mpm/grid/tile_overlaps.hpp"

namespace scree::water {

class NodeSums {
 public:
  template <class ReachOf>
  void find_tiles(const Space& space, const mpm::Grid& grid, int count, const ReachOf& reach_of) {
    overlaps_ = finder_.find(space, grid, count, reach_of);
    owned_ = grid.owned().device().data();
  }
  const mpm::OverlapView& overlaps() const { return overlaps_; }

  // Returns this rank's share of each item's sum, on the device. A kernel calls part_of(overlap).
  template <class PartOf>
  Array<dem::Wrench> sum_overlaps(const Space& space, const char* label, const PartOf& part_of) {
    const mpm::OverlapView all = overlaps_;
    const auto parts = reserve_view(parts_, "scree::water::parts", all.count);
    const auto totals = reserve_view(totals_, "scree::water::totals", all.item_count);
    parallel_for(space, label, all.count, KOKKOS_LAMBDA(int o) { parts(o) = part_of(o); });
    parallel_for(
        space, "scree::water::add_parts", all.item_count,
        KOKKOS_LAMBDA(int item) { totals(item) = all.sum(parts.data(), item); });
    return totals;
  }

  // The same, but a kernel calls add(item, node, sum) for each node of the tiles that this rank
  // owns.
  template <class Add>
  Array<dem::Wrench> sum(const Space& space, const char* label, const Add& add) {
    return sum_overlaps(space, label, TileSum<Add>{overlaps_.of, owned_, add});
  }

  template <class Add>
  struct TileSum {
    const mpm::Overlap* overlaps;
    const char* owned;
    Add add;

    SCREE_INLINE dem::Wrench operator()(int o) const {
      const mpm::Overlap overlap = overlaps[o];
      dem::Wrench part;
      for (int n = 0; owned[overlap.tile] != 0 && n < mpm::kTileNodes; ++n)
        add(overlap.item, overlap.tile * mpm::kTileNodes + n, part);
      return part;
    }
  };

 private:
  mpm::TileOverlaps finder_;
  mpm::OverlapView overlaps_{};
  const char* owned_ = nullptr;
  Array<dem::Wrench> parts_, totals_;
};

}  // namespace scree::water

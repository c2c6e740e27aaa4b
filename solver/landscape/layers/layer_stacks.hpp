// The layered terrain of Peytavie et al. (2009): a grid of columns, each a stack of layers. It can
// hold caves and overhangs. A column takes four bytes, and four more for each layer.
#pragma once

#include <array>

#include "scree/solver/core/device.hpp"
#include "scree/solver/core/saved_state.hpp"
#include "scree/solver/landscape/layers/column.hpp"

namespace scree::landscape {

// The stacks are immutable, so copies share their memory. rewritten() makes changed ones.
class LayerStacks {
 public:
  // Makes a land that is all nodata.
  explicit LayerStacks(const ColumnGrid& grid);
  LayerStacks(const ColumnGrid& grid, Array<int> starts, Array<Stratum> strata)
      : grid_(grid), starts_(std::move(starts)), strata_(std::move(strata)) {}

  const ColumnGrid& grid() const { return grid_; }
  LayerStacksView view() const { return {grid_, starts_.data(), strata_.data()}; }
  int layer_count() const { return static_cast<int>(strata_.size()); }
  std::size_t bytes() const { return sizeof(int) * (starts_.size() + strata_.size()); }

  // In ColumnGrid::unit(). Bedrock counts from the floor up, and air only under something else.
  std::array<std::int64_t, kLayerMaterials> volumes() const;
  std::int64_t solid_volume() const;
  // The box covers the grid, from the lowest open place to the highest ground.
  Box bounds() const;
  // The lowest and the highest floor in a window of columns, in ticks. The second is 0 on nodata.
  std::vector<int> floor_range(int i, int j, int wide, int deep) const;

  // These return a value for each column, in m, and NaN on nodata.
  std::vector<double> heights() const;
  std::vector<double> thicknesses(MaterialSet set) const;
  std::vector<double> thicknesses(LayerMaterial one) const { return thicknesses(set_of(one)); }
  std::vector<double> solids() const { return thicknesses(kAnySolid); }

  void save(Snapshot& snapshot) const;
  // Returns the saved stacks, which must be on the same grid as these.
  LayerStacks restored(const SavedState& saved) const;

 private:
  ColumnGrid grid_;
  Array<int> starts_;
  Array<Stratum> strata_;
};

// `fault` holds 1 more than the number of an overfull column, or 0. Such a column is bad input.
void refuse_overfull(const ColumnGrid& grid, const Array<int>& fault);

struct EveryColumn {
  SCREE_INLINE bool operator()(int /*number*/) const { return true; }
};

// Turns the counts of layers into their starts, and returns room for them all.
Array<Stratum> room_for(const Array<int>& counts);

// The kernel of rewritten(). It counts the layers of each column, or stores them once `strata` is
// set. It is not a lambda, since nvcc 12.9 crashes on one here.
template <class Change, class Chosen>
struct Rewriting {
  LayerStacksView old;
  Change change;
  Chosen is_chosen;
  int *starts, *fault;
  Stratum* strata = nullptr;

  SCREE_FUNCTION void operator()(int number) const {
    if (!is_chosen(number)) {
      const int first = old.starts[number], count = old.starts[number + 1] - first;
      if (!strata) starts[number] = count;
      for (int k = 0; strata && k < count; ++k) strata[starts[number] + k] = old.strata[first + k];
      return;
    }
    Column column;
    old.load(number, column);
    change(number, column);
    column.settle(old.grid.sea);
    if (strata) {
      for (int k = 0; k < column.size(); ++k) strata[starts[number] + k] = column[k];
      return;
    }
    starts[number] = column.size();
    if (column.is_overfull() || column.top() == kMaxLevel)
      Kokkos::atomic_fetch_max(fault, number + 1);
  }
};

// Returns new stacks, in which change(number, column) has altered each chosen column, and that has
// settled. `change` is called twice, first to count the layers and then to store them.
template <class Change, class Chosen = EveryColumn>
LayerStacks rewritten(const LayerStacks& stacks, const char* label, const Change& change,
                      const Chosen& is_chosen = {}) {
  const int count = stacks.grid().size();
  const Array<int> starts("scree::landscape::starts", count + 1),
      fault("scree::landscape::fault", 1);
  Rewriting<Change, Chosen> work{stacks.view(), change, is_chosen, starts.data(), fault.data()};
  parallel_for(Space(), label, count, work);
  refuse_overfull(stacks.grid(), fault);
  const Array<Stratum> strata = room_for(starts);
  work.strata = strata.data();
  if (work.strata) parallel_for(Space(), label, count, work);
  Space().fence();
  return {stacks.grid(), starts, strata};
}

}  // namespace scree::landscape

// The layered terrain of Peytavie et al. 2009. A column takes four bytes, and four for each layer.
#pragma once

#include <array>

#include "scree/solver/device.hpp"
#include "scree/solver/land/layers.hpp"
#include "scree/solver/saved.hpp"

namespace scree::land {

// A value that never changes, so that copies share their memory.
class Stacks {
 public:
  // All nodata.
  explicit Stacks(const Grid& grid);
  Stacks(const Grid& grid, Array<int> starts, Array<Stratum> strata)
      : grid_(grid), starts_(std::move(starts)), strata_(std::move(strata)) {}

  const Grid& grid() const { return grid_; }
  Layers view() const { return {grid_, starts_.data(), strata_.data()}; }
  int layer_count() const { return static_cast<int>(strata_.size()); }
  std::size_t bytes() const { return sizeof(int) * (starts_.size() + strata_.size()); }

  // In units of the grid. Bedrock counts from the floor, and air is that under something else.
  std::array<std::int64_t, kStuffs> volumes() const;
  std::int64_t solid_volume() const;
  // In plan the grid's. In height, from the lowest open place to the highest ground.
  Box bounds() const;

  // For each column, in m, and NaN on nodata.
  std::vector<double> heights() const;
  std::vector<double> thicknesses(Stuff stuff) const { return thicknesses(stuff, stuff); }
  std::vector<double> solids() const { return thicknesses(Stuff::kBedrock, Stuff::kSand); }
  // Of the stuffs from one to another.
  std::vector<double> thicknesses(Stuff first, Stuff last) const;

  void save(Snapshot& snapshot) const;
  // Others on the same grid.
  Stacks restored(const Saved& saved) const;

 private:
  Grid grid_;
  Array<int> starts_;
  Array<Stratum> strata_;
};

// Bad input, unless `fault` holds no column.
void refuse_overfull(const Grid& grid, const Array<int>& fault);

struct EveryColumn {
  SCREE_INLINE bool operator()(int /*number*/) const { return true; }
};

// After change(number, column) on each column that is chosen, which then settles. It is called
// twice, to count the layers and to store them.
template <class Change, class Chosen = EveryColumn>
Stacks rewritten(const Stacks& stacks, const char* label, const Change& change,
                 const Chosen& is_chosen = {}) {
  const Layers old = stacks.view();
  const int count = old.grid.size();
  const Array<int> starts("scree::land::starts", count + 1), fault("scree::land::fault", 1);
  const auto make = KOKKOS_LAMBDA(int number, Column& column) {
    old.load(number, column);
    change(number, column);
    column.settle(old.grid.sea);
  };
  for_each(
      Space(), label, count, KOKKOS_LAMBDA(int number) {
        starts(number) = old.starts[number + 1] - old.starts[number];
        if (!is_chosen(number)) return;
        Column column;
        make(number, column);
        starts(number) = column.size();
        if (column.is_overfull() || column.top() == kSky)
          Kokkos::atomic_fetch_max(&fault(0), number + 1);
      });
  refuse_overfull(old.grid, fault);
  const int layers = sum_before(
      Space(), label, count + 1, KOKKOS_LAMBDA(int n, int& before, bool is_final) {
        const int own = starts(n);
        if (is_final) starts(n) = before;
        before += own;
      });
  const Array<Stratum> strata = blank_array<Stratum>("scree::land::strata", layers);
  for_each(
      Space(), label, count, KOKKOS_LAMBDA(int number) {
        if (!is_chosen(number)) {
          for (int k = old.starts[number], to = starts(number); k < old.starts[number + 1]; ++k)
            strata(to++) = old.strata[k];
          return;
        }
        Column column;
        make(number, column);
        for (int k = 0; k < column.size(); ++k) strata(starts(number) + k) = column[k];
      });
  Space().fence();
  return {old.grid, starts, strata};
}

}  // namespace scree::land

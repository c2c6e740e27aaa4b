#include "scree/solver/landscape/layers/layer_stacks.hpp"

#include <algorithm>
#include <numeric>

#include "scree/solver/core/errors.hpp"
#include "scree/solver/core/text.hpp"

namespace scree::landscape {
namespace {

constexpr const char *kCounts = "land/layer_counts", *kTops = "land/tops",
                     *kMaterials = "land/materials", *kFrame = "land/grid";

// The grid is saved so that a restart can check it, and other programs can read the layers.
std::vector<double> frame_of(const ColumnGrid& grid) {
  return {grid.corner.x,   grid.corner.y, grid.cell, 1.0 * grid.columns,
          1.0 * grid.rows, grid.base,     grid.tick};
}

}  // namespace

LayerStacks::LayerStacks(const ColumnGrid& grid)
    : grid_(grid), starts_("scree::landscape::starts", grid.size() + 1) {}

std::array<std::int64_t, kLayerMaterials> LayerStacks::volumes() const {
  const LayerStacksView land = view();
  std::array<std::int64_t, kLayerMaterials> found{};
  for (int s = 0; s < kLayerMaterials; ++s) {
    found[s] = parallel_reduce(
        Space(), "scree::landscape::volume", grid_.size(),
        KOKKOS_LAMBDA(int column, std::int64_t& sum) {
          land.each_layer(column, [&](LayerMaterial material, int bottom, int top) {
            if (index_of(material) == s) sum += top - (bottom == 0 ? land.grid.floor : bottom);
          });
        });
  }
  return found;
}

std::int64_t LayerStacks::solid_volume() const {
  const auto all = volumes();
  return std::reduce(all.begin(), all.begin() + kSolids);
}

std::vector<int> LayerStacks::floor_range(int i, int j, int wide, int deep) const {
  const LayerStacksView land = view();
  const Array<int> ends = copy_to_device("scree::landscape::ends", std::vector{kMaxLevel, 0});
  parallel_for(
      Space(), "scree::landscape::floor_range", wide * deep, KOKKOS_LAMBDA(int n) {
        const int column = land.grid.column(i + n % wide, j + n / wide);
        if (column < 0) return;
        land.each_gap(column, [&](LayerFace below, LayerFace /*above*/) {
          Kokkos::atomic_fetch_min(&ends(0), below.level);
          Kokkos::atomic_fetch_max(&ends(1), below.level);
        });
      });
  return copy_to_host(ends);
}

Box LayerStacks::bounds() const {
  const std::vector<int> levels = floor_range(0, 0, grid_.columns, grid_.rows);
  Box box = grid_.on_map().bounds();
  box.low.z = grid_.height(levels[0]), box.high.z = grid_.height(levels[1]);
  return box;
}

std::vector<double> LayerStacks::heights() const {
  const LayerStacksView land = view();
  const auto found = uninitialised_array<double>("scree::landscape::heights", grid_.size());
  parallel_for(
      Space(), "scree::landscape::heights", grid_.size(), KOKKOS_LAMBDA(int column) {
        found(column) =
            land.has_ground(column) ? land.grid.height(land.top_of_ground(column)) : NAN;
      });
  return copy_to_host(found);
}

std::vector<double> LayerStacks::thicknesses(MaterialSet set) const {
  const LayerStacksView land = view();
  const auto found = uninitialised_array<double>("scree::landscape::thicknesses", grid_.size());
  parallel_for(
      Space(), "scree::landscape::thicknesses", grid_.size(), KOKKOS_LAMBDA(int column) {
        int sum = 0;
        land.each_layer(column, [&](LayerMaterial own, int bottom, int top) {
          if ((set & set_of(own)) != 0) sum += top - bottom;
        });
        found(column) = land.has_ground(column) ? sum * land.grid.tick : NAN;
      });
  return copy_to_host(found);
}

void LayerStacks::save(Snapshot& snapshot) const {
  const auto add = [&](const char* name, int part(Stratum)) {
    snapshot.add(name, {1, layer_count(), false, [strata = strata_, part] {
                          std::vector<double> values(strata.size());
                          std::ranges::transform(copy_to_host(strata), values.begin(), part);
                          return values;
                        }});
  };
  add(kTops, [](Stratum layer) { return layer.top(); });
  add(kMaterials, [](Stratum layer) { return index_of(layer.material()); });
  snapshot.add(kCounts, {1, grid_.size(), false, [starts = starts_] {
                           const std::vector<int> at = copy_to_host(starts);
                           std::vector<double> counts(at.size() - 1);
                           std::transform(at.begin() + 1, at.end(), at.begin(), counts.begin(),
                                          std::minus());
                           return counts;
                         }});
  snapshot.add(kFrame, 1, frame_of(grid_));
}

LayerStacks LayerStacks::restored(const SavedState& saved) const {
  if (saved.rows(kFrame) == 0 || saved.read_all(kFrame) != frame_of(grid_))
    throw bad_input("the checkpoint holds no land on this case's grid. Begin a new run");
  const std::vector<double> counts = saved.read_all(kCounts), tops = saved.read_all(kTops),
                            materials = saved.read_all(kMaterials);
  std::vector<int> starts(counts.size() + 1);
  for (std::size_t n = 0; n < counts.size(); ++n)
    starts[n + 1] = starts[n] + static_cast<int>(counts[n]);
  std::vector<Stratum> strata(tops.size());
  for (std::size_t k = 0; k < strata.size(); ++k)
    strata[k] = Stratum::of(static_cast<LayerMaterial>(materials[k]), static_cast<int>(tops[k]));
  return {grid_, copy_to_device("scree::landscape::starts", starts),
          copy_to_device("scree::landscape::strata", strata)};
}

Array<Stratum> room_for(const Array<int>& counts) {
  const int layers = parallel_scan(
      Space(), "scree::landscape::starts", static_cast<int>(counts.size()),
      KOKKOS_LAMBDA(int n, int& before, bool is_final) {
        const int own = counts(n);
        if (is_final) counts(n) = before;
        before += own;
      });
  return uninitialised_array<Stratum>("scree::landscape::strata", layers);
}

void refuse_overfull(const ColumnGrid& grid, const Array<int>& fault) {
  const int column = copy_to_host(fault)[0] - 1;
  if (column < 0) return;
  const Vec2 place = grid.centre(column);
  throw bad_input(text("the land at (", std::fixed, place.x, ", ", place.y, ") gets more than ",
                       Column::kMostLayers - 1, " layers, or leaves the heights from ",
                       std::llround(grid.base), " to ", std::llround(grid.height(kMaxLevel)),
                       " m that it can hold. Change it less"));
}

}  // namespace scree::landscape

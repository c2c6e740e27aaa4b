#include "scree/solver/landscape/layers/stacks.hpp"

#include <algorithm>
#include <numeric>

#include "scree/solver/core/errors.hpp"
#include "scree/solver/core/text.hpp"

namespace scree::land {
namespace {

constexpr const char *kCounts = "land/layer_counts", *kTops = "land/tops",
                     *kMaterials = "land/materials", *kFrame = "land/grid";

// For those who read a checkpoint themselves.
std::vector<double> frame_of(const Grid& grid) {
  return {grid.corner.x,   grid.corner.y, grid.cell, 1.0 * grid.columns,
          1.0 * grid.rows, grid.base,     grid.tick};
}

}  // namespace

Stacks::Stacks(const Grid& grid) : grid_(grid), starts_("scree::land::starts", grid.size() + 1) {}

std::array<std::int64_t, kStuffs> Stacks::volumes() const {
  const Layers land = view();
  std::array<std::int64_t, kStuffs> found{};
  for (int s = 0; s < kStuffs; ++s) {
    found[s] = sum_over(
        Space(), "scree::land::volume", grid_.size(), KOKKOS_LAMBDA(int column, std::int64_t& sum) {
          land.each_layer(column, [&](Stuff stuff, int bottom, int top) {
            if (index_of(stuff) == s) sum += top - (bottom == 0 ? land.grid.floor : bottom);
          });
        });
  }
  return found;
}

std::int64_t Stacks::solid_volume() const {
  const auto all = volumes();
  return std::reduce(all.begin(), all.begin() + kSolids);
}

Box Stacks::bounds() const {
  const Layers land = view();
  const Array<int> ends = array_of("scree::land::ends", std::vector{kSky, 0});
  for_each(
      Space(), "scree::land::bounds", grid_.size(), KOKKOS_LAMBDA(int column) {
        land.each_gap(column, [&](Face below, Face /*above*/) {
          Kokkos::atomic_fetch_min(&ends(0), below.level);
          Kokkos::atomic_fetch_max(&ends(1), below.level);
        });
      });
  const std::vector<int> found = vector_of(ends);
  Box box = grid_.on_map().bounds();
  box.low.z = grid_.height(found[0]), box.high.z = grid_.height(found[1]);
  return box;
}

std::vector<double> Stacks::heights() const {
  const Layers land = view();
  const auto found = blank_array<double>("scree::land::heights", grid_.size());
  for_each(
      Space(), "scree::land::heights", grid_.size(), KOKKOS_LAMBDA(int column) {
        found(column) =
            land.has_ground(column) ? land.grid.height(land.top_of_ground(column)) : NAN;
      });
  return vector_of(found);
}

std::vector<double> Stacks::thicknesses(Stuff first, Stuff last) const {
  const Layers land = view();
  const auto found = blank_array<double>("scree::land::thicknesses", grid_.size());
  for_each(
      Space(), "scree::land::thicknesses", grid_.size(), KOKKOS_LAMBDA(int column) {
        int sum = 0;
        land.each_layer(column, [&](Stuff own, int bottom, int top) {
          if (own >= first && own <= last) sum += top - bottom;
        });
        found(column) = land.has_ground(column) ? sum * land.grid.tick : NAN;
      });
  return vector_of(found);
}

void Stacks::save(Snapshot& snapshot) const {
  const auto add = [&](const char* name, int part(Stratum)) {
    snapshot.add(name, {1, layer_count(), false, [strata = strata_, part] {
                          std::vector<double> values(strata.size());
                          std::ranges::transform(vector_of(strata), values.begin(), part);
                          return values;
                        }});
  };
  add(kTops, [](Stratum layer) { return layer.top(); });
  add(kMaterials, [](Stratum layer) { return index_of(layer.stuff()); });
  snapshot.add(kCounts, {1, grid_.size(), false, [starts = starts_] {
                           const std::vector<int> at = vector_of(starts);
                           std::vector<double> counts(at.size() - 1);
                           std::transform(at.begin() + 1, at.end(), at.begin(), counts.begin(),
                                          std::minus());
                           return counts;
                         }});
  snapshot.add(kFrame, 1, frame_of(grid_));
}

Stacks Stacks::restored(const Saved& saved) const {
  if (saved.rows(kFrame) == 0 || saved.read_all(kFrame) != frame_of(grid_))
    throw bad_input("the checkpoint holds no land on this case's grid. Begin a new run");
  const std::vector<double> counts = saved.read_all(kCounts), tops = saved.read_all(kTops),
                            materials = saved.read_all(kMaterials);
  std::vector<int> starts(counts.size() + 1);
  for (std::size_t n = 0; n < counts.size(); ++n)
    starts[n + 1] = starts[n] + static_cast<int>(counts[n]);
  std::vector<Stratum> strata(tops.size());
  for (std::size_t k = 0; k < strata.size(); ++k)
    strata[k] = Stratum::of(static_cast<Stuff>(materials[k]), static_cast<int>(tops[k]));
  return {grid_, array_of("scree::land::starts", starts), array_of("scree::land::strata", strata)};
}

Array<Stratum> room_for(const Array<int>& counts) {
  const int layers = sum_before(
      Space(), "scree::land::starts", static_cast<int>(counts.size()),
      KOKKOS_LAMBDA(int n, int& before, bool is_final) {
        const int own = counts(n);
        if (is_final) counts(n) = before;
        before += own;
      });
  return blank_array<Stratum>("scree::land::strata", layers);
}

void refuse_overfull(const Grid& grid, const Array<int>& fault) {
  const int column = vector_of(fault)[0] - 1;
  if (column < 0) return;
  const Vec2 place = grid.centre(column);
  throw bad_input(text("the land at (", std::fixed, place.x, ", ", place.y, ") gets more than ",
                       Column::kMostLayers - 1, " layers, or leaves the heights from ",
                       std::llround(grid.base), " to ", std::llround(grid.height(kSky)),
                       " m that it can hold. Change it less"));
}

}  // namespace scree::land

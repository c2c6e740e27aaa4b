// Finds where the layers that wake can do so.
#include <fmt/format.h>

#include <numeric>

#include "scree/io/case/load_land.hpp"
#include "scree/solver/landscape/layers/build.hpp"

namespace scree::io {
namespace {

// In cells of the points' grid. The bed holds the lowest, and a block the highest.
constexpr double kThinnest = 3;
// No block that those cells resolve feels soil below this.
constexpr double kDeepest = 24;
constexpr double kLeastSafety = 1.05;

enum Verdict : int { kWakes, kThin, kSteep, kBuiltOn, kVerdicts };

std::vector<bool> built_on(const landscape::ColumnGrid& grid, const Scene& scene) {
  std::vector<bool> covered(grid.size());
  for (const TerrainPiece& piece : std::span(scene.terrain).subspan(1)) {
    for (const std::array<int, 3>& corners : piece.mesh.triangles) {
      Box box;
      for (const int corner : corners) box.include(piece.mesh.vertices[corner]);
      each_column_near(grid, plan(box.centre()), 0.5 * norm(plan(box.size())) + 2 * grid.cell,
                       [&](int column, double /*distance*/) { covered[column] = true; });
    }
  }
  return covered;
}

Vec3 normal_at(const landscape::ColumnGrid& grid, const std::vector<double>& heights, int column) {
  Vec3 normal{0, 0, 1};
  for (int axis = 0; axis < 2; ++axis) {
    double fall = 0, cells = 0;
    for (int side = 0; side < 2; ++side) {
      const int other = grid.beside(column, 2 * axis + side);
      if (other < 0 || std::isnan(heights[other])) continue;
      fall += (side == 0 ? 1 : -1) * (heights[other] - heights[column]);
      ++cells;
    }
    normal[axis] = fall / (max(cells, 1.0) * grid.cell);
  }
  return unit(normal);
}

void warn_of_rest(const Case& input, std::size_t layer, const std::array<double, kVerdicts>& counts,
                  const Warn& warn) {
  const std::string place = input.place(fmt::format("layer.{}.wakes", layer));
  const double all = std::reduce(counts.begin(), counts.end());
  if (all == 0) warn(place + " has no effect, as other layers cover it");
  const auto tell = [&](Verdict verdict, const std::string& cause) {
    if (counts[verdict] == 0) return;
    warn(fmt::format("{}: {:.3g} % of the layer {}, so it falls back to the fast ground law", place,
                     100 * counts[verdict] / all, cause));
  };
  tell(kThin, fmt::format("is thinner than {:g} m, which is {:g} times grid.cell",
                          kThinnest * input.grid->cell, kThinnest));
  tell(kSteep, "could not bear its own weight with this soil's strength");
  tell(kBuiltOn, "is built on");
}

// The smooth surfaces part a little beyond the layers.
void widen(const landscape::ColumnGrid& grid, std::vector<std::int16_t>& materials) {
  const std::vector<std::int16_t> old = materials;
  for (int column = 0; column < grid.size(); ++column) {
    if (old[column] == Mantle::kNone) continue;
    each_column_near(grid, grid.centre(column), 1.5 * grid.cell,
                     [&](int other, double /*distance*/) {
                       if (old[other] == Mantle::kNone) materials[other] = old[column];
                     });
  }
}

}  // namespace

Mantle make_mantle(const Case& input, const LoadedLand& land, const Scene& scene,
                   const Warn& warn) {
  const landscape::ColumnGrid& grid = land.stacks.grid();
  const double cell = scene.grid.cell;
  const std::vector<double> heights = land.stacks.heights();
  const std::vector<bool> is_covered = built_on(grid, scene);
  Mantle mantle{.grid = grid.on_map(),
                .material_of = std::vector<std::int16_t>(grid.size(), Mantle::kNone)};
  std::vector<double> depths(grid.size());
  for (int layer = 0; layer < std::ssize(input.layers); ++layer) {
    const std::optional<std::string>& name = input.layers[layer].wakes;
    if (!name) continue;
    const int index = index_named(input.materials, *name);
    const MatsuokaNakai soil = soil_of(input.materials[index]);
    const double weight = -scene.run.gravity.z * input.materials[index].moist_density();
    std::array<double, kVerdicts> counts{};
    for (int column = 0; column < grid.size(); ++column) {
      if (land.top_layer[column] != layer) continue;
      const double depth = min(land.top_thickness[column], kDeepest * cell);
      const double safety = soil.safety_in_slope(weight * depth, normal_at(grid, heights, column));
      const Verdict verdict = depth + grid.tick < kThinnest * cell ? kThin
                              : !(safety >= kLeastSafety)          ? kSteep
                              : is_covered[column]                 ? kBuiltOn
                                                                   : kWakes;
      ++counts[verdict];
      if (verdict != kWakes) continue;
      depths[column] = depth;
      mantle.material_of[column] = static_cast<std::int16_t>(index);
    }
    warn_of_rest(input, layer, counts, warn);
    if (counts[kWakes] > 0 && std::ranges::count(mantle.materials, index) == 0)
      mantle.materials.push_back(index);
  }
  if (mantle.empty()) return {};
  for (std::int64_t n = 0; n <= input.land->settings.smoothing; ++n)
    widen(grid, mantle.material_of);
  // Contouring moves each surface by a fraction of the land's cell.
  mantle.deepest = std::ranges::max(depths) + 0.5 * grid.cell;
  mantle.bed = piece_of(input, stripped(land.stacks, depths));
  return mantle;
}

}  // namespace scree::io

#include "scree/io/case/load_land.hpp"

#include <fmt/format.h>

#include "scree/io/read/value_raster.hpp"
#include "scree/solver/landscape/layers/build.hpp"

namespace scree::io {
namespace {

// At the peak, which is when the surface is meshed and written. Caves take more.
constexpr double kBytesPerColumn = 600;

void require_room(const Case& input, const landscape::GridExtent& extent, double memory) {
  const double columns = extent.columns * extent.rows;
  if (columns <= landscape::kMostColumns && columns * kBytesPerColumn <= memory) return;
  refuse(input, "land.cell",
         fmt::format(
             "of {:g} m gives a grid of {:.0f} x {:.0f} columns, which is too large for the "
             "memory: at most "
             "{:.3g} columns fit on each rank. Enlarge it, crop the terrain, or use fewer ranks.",
             extent.cell, extent.columns, extent.rows,
             min(landscape::kMostColumns, memory / kBytesPerColumn)));
}

RasterFrame frame_of(const landscape::ColumnGrid& grid, double unit) {
  const double step = grid.cell / unit;
  return {{grid.corner.x / unit, step, 0, grid.corner.y / unit + grid.rows * step, 0, -step},
          grid.columns,
          grid.rows};
}

std::vector<double> thicknesses_from(const std::filesystem::path& file,
                                     const landscape::ColumnGrid& grid, const Georeference& place,
                                     const Warn& warn) {
  const ValueRaster raster = read_value_raster(file, 1, place, warn);
  const std::vector<double>& values = raster.bands.front();
  if (const auto negative = std::ranges::find_if(values, [](double value) { return value < 0; });
      negative != values.end()) {
    const Vec2 at = raster.grid.centre(static_cast<int>(negative - values.begin()));
    throw bad_input(
        fmt::format("{}: the thickness at ({:.2f}, {:.2f}) is negative, {:g} m. Correct it, or "
                    "declare it as nodata",
                    file.string(), at.x, at.y, *negative));
  }
  std::vector<double> found(grid.size());
  for (int column = 0; column < grid.size(); ++column) {
    const int cell = raster.grid.cell_at(grid.centre(column));
    if (cell >= 0 && std::isfinite(values[cell])) found[column] = values[cell];
  }
  return found;
}

landscape::LayerStacks with_layer(const Case& input, std::size_t index, const LoadedLand& land,
                                  const Warn& warn) {
  const LayerEntry& entry = input.layers[index];
  const std::string key = fmt::format("layer.{}", index);
  const Drawing& drawing = entry.drawing;
  landscape::Blanket blanket{
      entry.material,
      read_drawing(input, drawing, key, land.site.place, {{"thickness", entry.thickness}}, warn)
          .area,
      entry.thickness,
      entry.level,
      {},
      entry.is_buried};
  if (drawing.file && blanket.area.empty())
    refuse(input, key + ".file", "has no polygons. Give a layer of polygons, or a raster.");
  if (entry.raster) {
    blanket.thicknesses = placed(input, key + ".raster", [&] {
      return thicknesses_from(*entry.raster, land.stacks.grid(), land.site.place, warn);
    });
  }
  landscape::LayerStacks stacks = placed(input, key, [&] { return laid(land.stacks, blanket); });
  if (entry.thickness != 0 && stacks.volumes() == land.stacks.volumes())
    refuse(input, key, "covers no column of the land. Move it, or check its CRS and its level.");
  return stacks;
}

// A buried layer lies under any loose one.
void note_top(int index, const LayerEntry& layer, const landscape::LayerStacks& before,
              LoadedLand& land) {
  land.top_layer.resize(before.grid().size(), -1);
  land.top_thickness.resize(before.grid().size());
  if (!is_solid(layer.material)) return;
  const std::vector<double> old = before.thicknesses(layer.material),
                            now = land.stacks.thicknesses(layer.material),
                            loose = before.thicknesses(landscape::kAnyLoose);
  for (std::size_t column = 0; column < now.size(); ++column) {
    if (!(now[column] > old[column]) || (layer.is_buried && loose[column] > 0)) continue;
    land.top_layer[column] = index;
    land.top_thickness[column] = now[column] - old[column];
  }
}

}  // namespace

LoadedLand make_land(const Case& input, const LoadedCase& ground, const Warn& warn, double memory) {
  const std::vector<TerrainPiece>& pieces = ground.scene.terrain;
  const landscape::Settings& settings = input.land->settings;
  const landscape::GridExtent extent =
      placed(input, "land", [&] { return grid_extent_of(pieces, settings); });
  require_room(input, extent, memory);
  for (std::size_t n = 1; n < input.terrain.size() && !input.land->grounds[0]; ++n) {
    if (input.terrain[n].is_structure() || input.terrain[n].ground == input.terrain[0].ground)
      continue;
    refuse(input, fmt::format("terrain.{}.ground", n),
           "would be ignored, as all of a land's bedrock has the first terrain's. Give it to a "
           "[[zone]].");
  }
  LoadedLand land{placed(input, "land", [&] { return make_stacks(pieces, settings); }),
                  {ground.map, ground.place, ground.label}};
  if (!extent.is_raster || input.terrain[0].resample)
    land.site.frame = frame_of(land.stacks.grid(), ground.label.unit);
  for (std::size_t n = 0; n < input.layers.size(); ++n) {
    const landscape::LayerStacks before =
        std::exchange(land.stacks, with_layer(input, n, land, warn));
    if (input.wakes()) note_top(static_cast<int>(n), input.layers[n], before, land);
  }
  return land;
}

GroundNames ground_names(const Case& input) {
  GroundNames names = input.land->grounds;
  for (std::optional<std::string>& name : names) name = name.value_or(input.terrain.front().ground);
  return names;
}

}  // namespace scree::io

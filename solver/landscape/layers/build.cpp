#include "scree/solver/landscape/layers/build.hpp"

#include "scree/solver/core/errors.hpp"
#include "scree/solver/core/text.hpp"
#include "scree/solver/landscape/layers/spans.hpp"
#include "scree/solver/terrain/terrain.hpp"

namespace scree::landscape {
namespace {

Box bounds_of(std::span<const TerrainPiece> pieces) {
  Box box;
  for (const TerrainPiece& piece : pieces) box.include(piece.bounds());
  return box;
}

bool is_square_and_upright(const PlanGrid& grid) {
  return grid.next_column.y == 0 && grid.next_row.x == 0 &&
         fabs(fabs(grid.next_row.y) / grid.next_column.x - 1) * grid.rows < 1e-3;
}

// The tick leaves room for the land to rise by as much as it is wide, and by at least 2,000 cells.
ColumnGrid grid_of(const GridExtent& extent, const Box& box, const Settings& settings) {
  ColumnGrid grid{extent.corner, extent.cell, static_cast<int>(extent.columns),
                  static_cast<int>(extent.rows)};
  const double floor_height =
      settings.floor.value_or(box.low.z - max(10 * grid.cell, 0.25 * box.size().z));
  if (floor_height >= box.low.z) {
    throw bad_input(text("land.floor is ", floor_height, " m, but the terrain reaches down to ",
                         box.low.z, " m. Lower it"));
  }
  const double span = max(max(box.high.z, settings.sea_level.value_or(box.high.z)) - floor_height,
                          grid.cell * max(max(grid.columns, grid.rows), 2000));
  grid.tick = std::exp2(ceil(std::log2(3 * span / kMaxLevel)));
  grid.base = floor(floor_height - 0.5 * span);
  grid.floor = grid.level(floor_height);
  grid.sea = settings.sea_level ? grid.level(*settings.sea_level) : 0;
  return grid;
}

LayerStacks from_raster(const ColumnGrid& grid, const HeightField& raster) {
  const std::span<const double> given = raster.heights();
  const Array<double> heights =
      copy_to_device("scree::landscape::raster", std::vector(given.begin(), given.end()));
  const PlanGrid cells = raster.grid();
  return rewritten(
      LayerStacks(grid), "scree::landscape::from_raster",
      KOKKOS_LAMBDA(int number, Column& column) {
        const double height = heights(cells.cell_at(grid.centre(number)));
        if (height > -kInfinity) column.push(LayerMaterial::kBedrock, grid.level(height));
      });
}

LayerStacks from_surface(const ColumnGrid& grid, std::span<const TerrainPiece> pieces) {
  const Terrain terrain({.terrain = {pieces.begin(), pieces.end()}}, at_height(grid.corner, 0));
  const TerrainView surface = terrain.view(Side::kDevice);
  return rewritten(
      LayerStacks(grid), "scree::landscape::from_surface",
      KOKKOS_LAMBDA(int number, Column& column) {
        const Vec2 place = grid.centre(number) - grid.corner;
        const bool fits = each_span(surface, place, grid.cell, [&](double low, double high) {
          column.push(LayerMaterial::kBedrock, grid.floor);
          column.cast(grid.level(low), grid.level(high), LayerMaterial::kBedrock);
        });
        if (!fits) column.mark_overfull();
      });
}

SCREE_FUNCTION void bury(Column& column, int ticks, LayerMaterial material, int lowest) {
  const MaterialSet bedrock = set_of(LayerMaterial::kBedrock);
  const auto low = max<std::int64_t>(column.sink(kMaxLevel, ticks, bedrock), lowest);
  column.replace(static_cast<int>(low), kMaxLevel, bedrock, material);
}

}  // namespace

GridExtent grid_extent_of(std::span<const TerrainPiece> pieces, const Settings& settings) {
  const HeightField& raster = pieces.front().heights;
  if (!settings.cell) {
    if (pieces.size() > 1 || raster.empty() || !is_square_and_upright(raster.grid())) {
      throw bad_input(
          "land.cell is missing. Give the columns' width in m; only a single raster of square, "
          "unturned cells needs none");
    }
    const PlanGrid& cells = raster.grid();
    return {plan(cells.bounds().low), cells.next_column.x, 1.0 * cells.columns, 1.0 * cells.rows,
            true};
  }
  const Box box = bounds_of(pieces);
  const double cell = *settings.cell;
  const GridExtent extent{plan(box.low), cell, floor(box.size().x / cell + 0.499),
                          floor(box.size().y / cell + 0.499), false};
  if (min(extent.columns, extent.rows) < 2)
    throw bad_input(text("land.cell is ", cell, " m, which leaves under two columns. Lower it"));
  return extent;
}

LayerStacks make_stacks(std::span<const TerrainPiece> pieces, const Settings& settings) {
  const GridExtent extent = grid_extent_of(pieces, settings);
  const ColumnGrid grid = grid_of(extent, bounds_of(pieces), settings);
  LayerStacks stacks =
      extent.is_raster ? from_raster(grid, pieces.front().heights) : from_surface(grid, pieces);
  if (stacks.layer_count() == 0)
    throw bad_input("no column of the land meets ground that faces up. Lower land.cell");
  return stacks;
}

LayerStacks laid(const LayerStacks& stacks, const Blanket& blanket) {
  const ColumnGrid grid = stacks.grid();
  const PlanIndex area_index(blanket.area);
  const PlanIndexView area = area_index.view(Side::kDevice);
  const Array<double> mapped = copy_to_device("scree::landscape::blanket", blanket.thicknesses);
  const double even = blanket.thickness.value_or(0);
  const int level = blanket.level ? grid.level(*blanket.level) : 0;
  const LayerMaterial material = blanket.material;
  const bool is_buried = blanket.is_buried;
  return rewritten(
      stacks, "scree::landscape::lay", KOKKOS_LAMBDA(int number, Column& column) {
        if (column.size() == 0 || !(area.empty() || area.holds(grid.centre(number)))) return;
        const int ground = column.ground_below(kMaxLevel);
        const int ticks =
            level > 0 ? level - ground : grid.ticks_in(mapped.size() > 0 ? mapped(number) : even);
        if (ticks <= 0) return;
        is_buried ? bury(column, ticks, material, grid.floor)
                  : column.fill(ground, ticks, material);
      });
}

LayerStacks stripped(const LayerStacks& stacks, const std::vector<double>& depths) {
  const ColumnGrid grid = stacks.grid();
  const Array<double> depth = copy_to_device("scree::landscape::depths", depths);
  return rewritten(
      stacks, "scree::landscape::strip", KOKKOS_LAMBDA(int number, Column& column) {
        column.take_below(column.ground_below(kMaxLevel), grid.ticks_in(depth(number)));
      });
}

}  // namespace scree::landscape

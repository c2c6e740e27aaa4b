#include "scree/postproc/report/land.hpp"

#include "scree/io/read/value_raster.hpp"
#include "scree/io/write/stage_tables.hpp"

namespace scree::report {
namespace {

// By the cell at each new one's centre.
Field resampled(const Field& field, const PlanGrid& grid) {
  Field found{grid, std::vector<double>(grid.size())};
  for (int n = 0; n < grid.size(); ++n) {
    const int cell = field.grid.cell_at(grid.centre(n));
    found.values[n] = cell < 0 ? NAN : field.values[cell];
  }
  return found;
}

Field fit_for_a_page(const Field& field) {
  constexpr int kMostCells = 600;  // along a side
  const PlanGrid& grid = field.grid;
  const int factor = 1 + (max(grid.columns, grid.rows) - 1) / kMostCells;
  return factor == 1 ? field
                     : resampled(field, grid_over(grid.bounds(), factor * grid.next_column.x));
}

}  // namespace

Field land_map(const Folder& folder, const std::string& name) {
  Field field;
  folder.use("maps/" + name + ".tif", [&](const std::filesystem::path& file) {
    io::ValueRaster raster = io::read_value_raster(file, 1, {}, {});
    const PlanGrid& own = raster.grid;
    const Vec2 corner = plan(own.bounds().low);
    const double step = norm(own.next_column),
                 cell = folder.summary().value("/land/cell"_json_pointer, step);
    field = resampled({own, std::move(raster.bands.front())},
                      {corner, {step, 0}, {0, step}, own.columns, own.rows});
    // The map may be in feet.
    field.grid = {cell / step * corner, {cell, 0}, {0, cell}, own.columns, own.rows};
  });
  return field;
}

Json volume_rows(const Folder& folder) {
  std::vector<std::string> columns{"name", "do", "stage"};
  const io::StageRecord blank;
  io::StageRecord::each_volume(
      blank, [&](const char* name, double /*value*/) { columns.emplace_back(name); });
  return folder.rows("volumes.csv", columns, 2, folder.input().stages.size() + 1);
}

void add_land_numbers(const Folder& folder, Json& numbers) {
  numbers["volumes"] = volume_rows(folder);
  numbers["maps"] = Json::object();
  if (!folder.is_complete()) return;
  for (const char* name : {"height", "change", "cover", "water"}) {
    const Field field = land_map(folder, name);
    if (field.values.empty()) continue;
    const Field shown = fit_for_a_page(field);
    numbers["maps"][name] = shown;
    if (std::string_view(name) == "height") numbers["maps"]["shade"] = hillshade(shown);
  }
}

}  // namespace scree::report

// The GeoTIFFs, cropped to what they hold and coarsened to what a page can show.
#include "scree/io/read/map_file.hpp"
#include "scree/postproc/report/parts.hpp"

namespace scree::report {
namespace {

constexpr int kMostCells = 400;  // along a side
// With fewer blocks, a cell's 95th percentile is its maximum, and the paths say more.
constexpr int kFewestBlocks = 20;

// How cells are joined. The greatest never makes a hazard look smaller.
enum class Pooling { kGreatest, kLeast, kSum, kMean };

Json pooled(const io::MapFile& map, const PlanGrid& fine, Pooling pooling, Box& shown) {
  int left = fine.columns, right = 0, top = fine.rows, bottom = 0;
  for (const auto& [cell, value] : map.cells) {
    const auto [row, column] = std::div(cell, fine.columns);
    left = min(left, column), right = max(right, column);
    top = min(top, row), bottom = max(bottom, row);
  }
  const int factor = 1 + max(right - left, bottom - top) / kMostCells;
  Field field{{fine.place({1.0 * left, 1.0 * top}), factor * fine.next_column,
               factor * fine.next_row, 1 + (right - left) / factor, 1 + (bottom - top) / factor}};
  field.values.assign(field.grid.size(), NAN);
  for (const auto& [cell, value] : map.cells) {
    double& joined = field.values[field.grid.cell_at(fine.centre(cell))];
    const double part = pooling == Pooling::kMean ? value / square(factor) : value;
    joined = std::isnan(joined)              ? part
             : pooling == Pooling::kGreatest ? max(joined, part)
             : pooling == Pooling::kLeast    ? min(joined, part)
                                             : joined + part;
  }
  shown.include(field.grid.bounds());
  return {{"field", field}, {"cell", norm(fine.next_column)}, {"joined", factor}};
}

}  // namespace

Json map_numbers(const Folder& folder, const Site& site, Box& shown) {
  Json maps = Json::object();
  std::error_code ignored;
  if (!folder.is_complete() || !is_directory(folder.path() / "maps", ignored)) return maps;
  const auto add = [&](const std::string& name, Pooling pooling) {
    folder.use("maps/" + name + ".tif", [&](const std::filesystem::path& file) {
      // Where the least value counts, as of an arrival time, zero is one.
      const io::MapFile map = io::read_map(file, pooling == Pooling::kLeast);
      // The case may have overruled the CRS that its maps state.
      const double unit = site.scene().terrain.empty() ? map.unit : site.model().label.unit;
      if (!map.cells.empty()) maps[name] = pooled(map, map.frame.in_metres(unit), pooling, shown);
    });
  };
  if (folder.summary()["blocks"]["released"] >= kFewestBlocks) {
    if (folder.input().ensemble.runs >= kFewestBlocks) add("reach_probability", Pooling::kGreatest);
    for (const char* name : {"energy_p95", "height_p95", "speed_p95", "intensity"})
      add(name, Pooling::kGreatest);
    add("deposits", Pooling::kSum);
  }
  // Results of format 1 may be older than the maps of flows.
  if (folder.has("maps/flow_depth_max.tif")) {
    for (const char* name : {"flow_depth_max", "flow_speed_max", "flow_pressure_max"})
      add(name, Pooling::kGreatest);
    add("arrival_time", Pooling::kLeast);
    add("deposit_depth", Pooling::kMean);
    if (folder.has("maps/erosion_depth.tif")) add("erosion_depth", Pooling::kMean);
    if (folder.input().ensemble.runs > 1) add("flow_reach_probability", Pooling::kGreatest);
  }
  if (folder.input().is_fragmental()) {
    for (const char* name : {"gain", "change"}) add(name, Pooling::kMean);
  }
  return maps;
}

}  // namespace scree::report

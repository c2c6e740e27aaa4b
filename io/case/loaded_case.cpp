#include "scree/io/case/loaded_case.hpp"

#include <fmt/format.h>

#include "scree/io/case/load_land.hpp"
#include "scree/io/case/unit_checks.hpp"

namespace scree::io {
namespace {

// A round size that gives the map a few hundred cells along its longer side.
double round_cell(double length) {
  const double wanted = length / 500, decade = std::pow(10.0, floor(std::log10(wanted)));
  return decade * (wanted <= decade ? 1 : wanted <= 2 * decade ? 2 : wanted <= 5 * decade ? 5 : 10);
}

RasterFrame map_frame(const Case& input, const LoadedCase& loaded) {
  const RasterFrame& raster = loaded.map;
  const MapSettings& maps = input.maps;
  const bool is_planar = input.domain && input.domain->plane_strain;
  const bool has_matter = input.has_blocks() || (input.has_flow() && !is_planar);
  if (!maps.wanted || !has_matter) return {};
  if (!maps.cell && (raster.columns > 0 || (input.ensemble.runs == 1 && !input.is_fragmental())))
    return raster;
  const Box box =
      !input.terrain.empty() || !input.domain ? terrain_bounds(loaded.scene) : input.domain->box;
  if (box.empty()) return {};
  const double cell = maps.cell.value_or(round_cell(max(box.size().x, box.size().y)));
  const double west = floor(box.low.x / cell), north = floor(box.high.y / cell) + 1;
  const double columns = floor(box.high.x / cell) + 1 - west,
               rows = north - floor(box.low.y / cell);
  if (columns * rows > Raster::kMostCells) {
    throw bad_input(fmt::format("{} gives {:.3g} cells, and at most {} fit. Enlarge it.",
                                input.place("maps.cell"), columns * rows, Raster::kMostCells));
  }
  const double step = cell / loaded.label.unit;
  return {{west * step, step, 0, north * step, 0, -step},
          static_cast<int>(columns),
          static_cast<int>(rows)};
}

}  // namespace

Box terrain_bounds(const Scene& scene) {
  Box box;
  for (const TerrainPiece& piece : scene.terrain) box.include(piece.bounds());
  return box;
}

LoadedCase load_case(const Case& input, const Warn& warn, const Communicator& ranks,
                     double memory) {
  LoadedCase loaded = read_ground(input, warn, ranks);
  std::optional<LoadedLand> land;
  ranks.fail_together([&] {
    if (!input.land) return;
    land = make_land(input, loaded, warn, memory);
    loaded.scene.terrain = {piece_of(input, land->stacks)};
    loaded.terrain_tables = {{}};
    loaded.map = land->site.frame;
  });
  finish_loading(input, warn, ranks, loaded);
  if (land && input.wakes())
    ranks.fail_together(
        [&] { loaded.scene.mantle = make_mantle(input, *land, loaded.scene, warn); });
  return loaded;
}

LoadedCase read_ground(const Case& input, const Warn& warn, const Communicator& ranks) {
  LoadedCase loaded{{.run = input.run,
                     .domain = input.domain,
                     .grid = input.grid.value_or(GridSettings{}),
                     .materials = input.materials,
                     .probes = input.probes}};
  add_terrain(input, Standing::kAlone, warn, ranks, loaded);
  return loaded;
}

void finish_loading(const Case& input, const Warn& warn, const Communicator& ranks,
                    LoadedCase& loaded) {
  add_terrain(input, Standing::kOnLand, warn, ranks, loaded);
  Scene& scene = loaded.scene;
  const Georeference& place = loaded.place;
  ranks.fail_together([&] {
    add_fills(input, place, warn, scene);
    add_grains(input, place, warn, scene);
    add_blocks(input, warn, loaded);
    add_drawings(input, place, warn, loaded);
    add_debris(input, warn, loaded);
    add_shaking(input, warn, scene);
    add_probes(input, loaded);
    check_block_sizes(input, loaded);
    loaded.map = map_frame(input, loaded);
  });
  scene.watch = {loaded.map.in_metres(loaded.label.unit),
                 input.output.impacts.value_or(kInfinity),
                 input.is_fragmental(),
                 input.output.probes > 0 ? input.output.probes : OutputSettings().probes,
                 input.maps.least_depth.value_or(scene.grid.cell / 40),
                 input.output.points};
}

}  // namespace scree::io

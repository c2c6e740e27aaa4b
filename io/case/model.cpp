#include "scree/io/case/model.hpp"

#include <fmt/core.h>

#include "scree/io/case/model_land.hpp"
#include "scree/io/case/slip_checks.hpp"

namespace scree::io {
namespace {

// A round size that gives the map a few hundred cells along its longer side.
double round_cell(double length) {
  const double wanted = length / 500, decade = std::pow(10.0, floor(std::log10(wanted)));
  return decade * (wanted <= decade ? 1 : wanted <= 2 * decade ? 2 : wanted <= 5 * decade ? 5 : 10);
}

RasterFrame map_frame(const Case& input, const Model& model) {
  const RasterFrame& raster = model.map;
  const MapSettings& maps = input.maps;
  if (!maps.wanted || (input.blocks.empty() && input.debris.empty())) return {};
  if (!maps.cell && (raster.columns > 0 || (input.ensemble.runs == 1 && !input.is_fragmental())))
    return raster;
  const Box box =
      !input.terrain.empty() || !input.domain ? terrain_bounds(model.scene) : input.domain->box;
  if (box.empty()) return {};
  const double cell = maps.cell.value_or(round_cell(max(box.size().x, box.size().y)));
  const double west = floor(box.low.x / cell), north = floor(box.high.y / cell) + 1;
  const double columns = floor(box.high.x / cell) + 1 - west,
               rows = north - floor(box.low.y / cell);
  if (columns * rows > Raster::kMostCells) {
    throw bad_input(fmt::format("{} gives {:.3g} cells, and at most {} fit. Enlarge it.",
                                input.place("maps.cell"), columns * rows, Raster::kMostCells));
  }
  const double step = cell / model.label.unit;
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

Model build_model(const Case& input, const Warn& warn, const Communicator& ranks, double memory) {
  Model model = read_ground(input, warn, ranks);
  std::optional<LandModel> land;
  ranks.fail_together([&] {
    if (!input.land) return;
    land = make_land(input, model, warn, memory);
    model.scene.terrain = {piece_of(input, land->stacks)};
    model.terrain_tables = {{}};
    model.map = land->site.frame;
  });
  complete_model(input, warn, ranks, model);
  if (land && input.wakes())
    ranks.fail_together([&] { model.scene.mantle = make_mantle(input, *land, model.scene, warn); });
  return model;
}

Model read_ground(const Case& input, const Warn& warn, const Communicator& ranks) {
  Model model{{.run = input.run,
               .domain = input.domain,
               .grid = input.grid.value_or(GridSettings{}),
               .materials = input.materials,
               .probes = input.probes}};
  add_terrain(input, Standing::kAlone, warn, ranks, model);
  return model;
}

void complete_model(const Case& input, const Warn& warn, const Communicator& ranks, Model& model) {
  add_terrain(input, Standing::kOnLand, warn, ranks, model);
  Scene& scene = model.scene;
  const Georeference& place = model.place;
  ranks.fail_together([&] {
    add_fills(input, place, warn, scene);
    add_grains(input, place, warn, scene);
    add_blocks(input, warn, model);
    add_drawings(input, place, warn, model);
    add_debris(input, warn, model);
    check_block_sizes(input, model);
    model.map = map_frame(input, model);
  });
  scene.watch = {model.map.in_metres(model.label.unit), input.output.impacts.value_or(kInfinity),
                 input.is_fragmental()};
}

}  // namespace scree::io

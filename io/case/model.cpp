#include "scree/io/case/model.hpp"

#include <fmt/core.h>

#include "scree/io/case/model_land.hpp"
#include "scree/solver/geometry/primitives.hpp"
#include "scree/solver/land/surface.hpp"
#include "scree/solver/terrain/resample.hpp"

namespace scree::io {
namespace {

// One raster is kept as it is. Whatever must change its triangles makes it a mesh.
TerrainPiece make_piece(const TerrainEntry& entry, TerrainData data, const Scene& scene) {
  TerrainPiece piece{std::move(data.mesh), {}, std::move(data.heights), entry.is_built};
  piece.ground_of = std::move(data.solids);
  if (Embankment bank = entry.bank; !bank.line.empty()) {
    bank.width = entry.width;
    return {.mesh = build_embankment(bank, scene), .is_built = true};
  }
  if (!entry.file) piece.mesh = extrude_profile(entry.profile, entry.width, entry.options.flip);
  const auto make_mesh = [&] {
    if (!piece.heights.empty()) piece.mesh = std::exchange(piece.heights, {}).triangulated();
  };
  if (entry.roughness.value_or(0) > 0) {
    make_mesh();
    piece.mesh = roughen(piece.mesh, *entry.roughness, entry.roughness_length, scene.run.seed);
  }
  if (entry.resample) {
    piece.heights = resample(piece, *entry.resample);
    piece.mesh = {};
  }
  const auto is_raster = [](const TerrainPiece& earlier) { return !earlier.heights.empty(); };
  if (std::ranges::any_of(scene.terrain, is_raster)) make_mesh();
  return piece;
}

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

void give_grounds(const Case& input, const std::string& usual, const GroundNames& covers,
                  TerrainPiece& piece) {
  const auto named = [&](const std::string& name) {
    return input.grounds[index_named(input.grounds, name)].ground;
  };
  piece.ground = named(usual);
  if (piece.ground_of.empty()) return;
  for (const std::optional<std::string>& name : covers)
    piece.grounds.push_back(named(name.value_or(usual)));
}

void add_piece(const Case& input, std::size_t index, const Warn& warn, const Ranks& ranks,
               Model& model) {
  const TerrainEntry& entry = input.terrain[index];
  Scene& scene = model.scene;
  const char* given = entry.file ? "file" : entry.profile.empty() ? "line" : "profile";
  placed(input, fmt::format("terrain.{}.{}", index, given), [&] {
    TerrainData data;
    if (entry.file) data = read_terrain(*entry.file, entry.options, warn, ranks);
    // The first raster decides these, or else the first piece with a CRS.
    if (model.map.columns == 0 && (data.frame.columns > 0 || model.place.crs.empty()))
      model.map = data.frame, model.place = data.place, model.label = data.label;
    ranks.agree([&] { scene.terrain.push_back(make_piece(entry, std::move(data), scene)); });
  });
  give_grounds(input, entry.ground, entry.grounds, scene.terrain.back());
}

bool stands_on_land(const Case& input, std::size_t index) {
  return input.land && input.terrain[index].is_structure();
}

}  // namespace

TerrainPiece piece_of(const Case& input, const land::Stacks& stacks) {
  land::Skin skin = skin_of(stacks, input.land->settings);
  TerrainPiece piece{.ground_of = solids_on(skin)};
  piece.mesh = std::move(skin.mesh);
  give_grounds(input, input.terrain.front().ground, input.land->grounds, piece);
  return piece;
}

Box terrain_bounds(const Scene& scene) {
  Box box;
  for (const TerrainPiece& piece : scene.terrain) box.include(piece.bounds());
  return box;
}

Model build_model(const Case& input, const Warn& warn, const Ranks& ranks, double memory) {
  Model model = read_ground(input, warn, ranks);
  std::optional<LandModel> land;
  ranks.agree([&] {
    if (!input.land) return;
    land = make_land(input, model, warn, memory);
    model.scene.terrain = {piece_of(input, land->stacks)};
    model.map = land->site.frame;
  });
  complete_model(input, warn, ranks, model);
  if (land && input.wakes())
    ranks.agree([&] { model.scene.mantle = make_mantle(input, *land, model.scene, warn); });
  return model;
}

Model read_ground(const Case& input, const Warn& warn, const Ranks& ranks) {
  Model model{{.run = input.run,
               .domain = input.domain,
               .grid = input.grid.value_or(GridSettings{}),
               .materials = input.materials,
               .probes = input.probes}};
  for (std::size_t n = 0; n < input.terrain.size(); ++n) {
    if (!stands_on_land(input, n)) add_piece(input, n, warn, ranks, model);
  }
  return model;
}

void complete_model(const Case& input, const Warn& warn, const Ranks& ranks, Model& model) {
  for (std::size_t n = 0; n < input.terrain.size(); ++n) {
    if (stands_on_land(input, n)) add_piece(input, n, warn, ranks, model);
  }
  Scene& scene = model.scene;
  const Georeference& place = model.place;
  ranks.agree([&] {
    add_fills(input, place, warn, scene);
    add_grains(input, place, warn, scene);
    add_blocks(input, warn, model);
    add_drawings(input, place, warn, model);
    add_debris(input, warn, model);
    model.map = map_frame(input, model);
  });
  scene.watch = {model.map.in_metres(model.label.unit), input.output.impacts.value_or(kInfinity),
                 input.is_fragmental()};
}

}  // namespace scree::io

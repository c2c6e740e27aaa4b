// scree check: reads everything, says what it understood, and runs nothing.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <numeric>
#include <set>

#include "scree/api/console.hpp"
#include "scree/api/memory_forecast.hpp"
#include "scree/api/prepared_case.hpp"
#include "scree/api/resolution.hpp"
#include "scree/app/commands.hpp"
#include "scree/io/case/keys.hpp"
#include "scree/io/catalyst/catalyst.hpp"
#include "scree/io/read/intake.hpp"
#include "scree/solver/geometry/convex_decomposition.hpp"
#include "scree/solver/landscape/erosion/erosion.hpp"

namespace scree::app {
namespace {

void print_row(const std::string& label, const std::string& text) {
  api::print(fmt::format("{:<11} {}\n", label, text));
}

std::string point_text(Vec3 p) { return fmt::format("({:.10g}, {:.10g}, {:.10g})", p.x, p.y, p.z); }

std::string box_text(const Box& box) {
  return fmt::format("from {} to {} m", point_text(box.low), point_text(box.high));
}

std::string origin_text(const io::Case& input, const std::vector<std::size_t>& tables) {
  std::size_t files = 0;
  for (const std::size_t table : tables) files += input.terrain[table].all_files().size();
  const io::TerrainEntry& entry = input.terrain[tables.front()];
  if (tables.size() > 1)
    return fmt::format("{} tiles of terrain.{}", files, fmt::join(tables, ", terrain."));
  if (files > 1) return fmt::format("{} tiles", files);
  if (files == 1) return entry.all_files().front().string();
  return entry.profile.empty() ? "embankment" : "profile";
}

void describe_terrain(const io::Case& input, const io::LoadedCase& loaded) {
  for (std::size_t n = 0; n < loaded.scene.terrain.size(); ++n) {
    const TerrainPiece& piece = loaded.scene.terrain[n];
    const std::vector<std::size_t>& tables = loaded.terrain_tables[n];
    const std::string size =
        fmt::format("{} triangles {}", piece.triangle_count(), box_text(piece.bounds()));
    if (tables.empty()) {
      print_row("land", size);
      continue;
    }
    print_row(fmt::format("terrain.{}", tables.front()),
              fmt::format("{}: {}, with ground \"{}\"", origin_text(input, tables), size,
                          input.terrain[tables.front()].ground));
  }
}

// Prints every value of the grounds in use, whether it came from the case, a preset or a default.
void describe_grounds(const io::Case& input) {
  std::set<std::optional<std::string>> used;
  for (const io::TerrainEntry& entry : input.terrain) {
    used.insert(entry.ground);
    used.insert(entry.grounds.begin(), entry.grounds.end());
  }
  for (const io::ZoneEntry& zone : input.zones) used.insert(zone.ground);
  if (input.land) used.insert(input.land->grounds.begin(), input.land->grounds.end());
  for (io::GroundEntry ground : input.grounds) {
    if (!used.contains(ground.name)) continue;
    std::vector<std::string> values;
    for (const io::Key& key : keys_of(ground)) {
      if (const auto value = value_text(key))
        values.push_back(
            fmt::format("{} {}{}{}", key.name, *value, key.unit.empty() ? "" : " ", key.unit));
    }
    print_row("ground", fmt::format("\"{}\": {}", ground.name, fmt::join(values, ", ")));
  }
}

void describe_files(const io::Intake& intake) {
  std::filesystem::path last;
  for (const auto& [file, text] : intake.notes()) {
    if (std::exchange(last, file) != file) print_row("file", file.string());
    print_row("", text);
  }
}

std::string stems_text(const std::vector<Stem>& stems) {
  const auto range = [&](double Stem::* member, double scale) {
    const auto [least, most] = std::ranges::minmax(stems, {}, member);
    return fmt::format("{:.4g} to {:.4g}", scale * least.*member, scale * most.*member);
  };
  return fmt::format("{}: diameters of {} m, heights of {} m, capacities of {} kJ", stems.size(),
                     range(&Stem::radius, 2), range(&Stem::height, 1),
                     range(&Stem::capacity, 1e-3));
}

std::string shape_name(const io::BlockEntry& block) {
  constexpr const char* kNames[] = {
      "EOTA block", "box", "sphere", "equant", "elongate", "platy", "equant, elongate or platy",
      "angular"};
  if (block.file) return block.file->string();
  if (!block.files.empty()) return fmt::format("one of {} scans", block.files.size());
  return kNames[static_cast<int>(block.shape)];
}

// Blocks of one shape, size and density share a row.
void describe_blocks(const io::Case& input, const Scene& scene) {
  std::map<std::tuple<int, double, double>, std::vector<std::size_t>> kinds;
  std::map<std::string, std::vector<double>> masses;
  for (std::size_t id = 0; id < scene.blocks.size(); ++id) {
    const BlockRelease& block = scene.blocks[id];
    if (block.is_placed || !input.blocks[block.entry].copies.empty()) {
      masses[block.key(id)].push_back(block.shape_in(scene.shapes).volume *
                                      std::pow(block.scale, 3));
      continue;
    }
    kinds[{block.shape, block.scale, block.density}].push_back(id);
  }
  for (auto& [key, volumes] : masses) {
    std::ranges::sort(volumes);
    print_row(
        key, fmt::format("{} blocks of {:.3g} to {:.3g} m3, median {:.3g} m3, in all {:.6g} m3",
                         volumes.size(), volumes.front(), volumes.back(),
                         volumes[volumes.size() / 2], std::reduce(volumes.begin(), volumes.end())));
  }
  for (const auto& [kind, ids] : kinds) {
    const BlockRelease& block = scene.blocks[ids[0]];
    const Shape shape = scaled(scene.shapes[block.shape], block.scale);
    const Vec3 size = shape.surface.bounds().size();
    print_row(
        block.key(ids[0]),
        fmt::format("{}: {:.3g} x {:.3g} x {:.3g} m, volume {:.6g} m3, mass {:.6g} kg, at {}{}",
                    shape_name(input.blocks[block.entry]), size.x, size.y, size.z, shape.volume,
                    shape.volume * block.density, point_text(block.position),
                    ids.size() > 1 ? fmt::format("; {} more like it", ids.size() - 1) : ""));
    if (shape.parts.empty()) continue;
    print_row("", fmt::format("collides as {} convex parts, {:.0f} % too large", shape.parts.size(),
                              100 * hull_excess(shape)));
  }
}

std::string area_text(const Area& area) {
  if (area.mask.chosen.empty()) return fmt::format("{} polygons", area.polygons.size());
  return fmt::format("{} cells", std::ranges::count(area.mask.chosen, true));
}

std::string source_text(const Source& source) {
  if (!source.points.empty()) return fmt::format("{} points", source.points.size());
  if (!source.lines.empty()) return fmt::format("{} lines", source.lines.size());
  return fmt::format("{}, where it is at least {:g} degrees steep",
                     source.area.empty() ? "all the terrain" : area_text(source.area),
                     source.least_slope);
}

void describe_map(const io::Case& input, const io::LoadedCase& loaded) {
  const Scene& scene = loaded.scene;
  for (const Source& source : loaded.recipes.sources)
    print_row("source", fmt::format("\"{}\": {}", source.name, source_text(source)));
  for (std::size_t n = 0; n < scene.zones.size(); ++n) {
    const Zone& zone = scene.zones[n];
    const std::optional<std::string>& ground = input.zones[n].ground;
    print_row("zone", fmt::format("\"{}\": {}{}", zone.name, area_text(zone.area),
                                  ground ? fmt::format(", with ground \"{}\"", *ground) : ""));
  }
  for (const Forest& forest : scene.forests) {
    print_row("forest", fmt::format("{}: drag {:g} kg/s up to {:g} m", area_text(forest.area),
                                    forest.canopy.drag, forest.canopy.height));
  }
  if (!scene.stems.empty()) print_row("stems", stems_text(scene.stems));
  for (const auto& [name, path, role] : scene.lines) {
    print_row(role.height > 0 ? "fence" : "line",
              role.height > 0 ? fmt::format("\"{}\": {:g} m high, {:g} kJ", name, role.height,
                                            role.capacity / 1e3)
                              : fmt::format("\"{}\"", name));
  }
  if (const PlanGrid& map = scene.watch.map; map.columns > 0)
    print_row("maps",
              fmt::format("{} x {} cells of {:g} m", map.columns, map.rows, norm(map.next_column)));
}

void describe_fills(const Scene& scene) {
  for (std::size_t i = 0; i < scene.fills.size(); ++i) {
    const Fill& fill = scene.fills[i];
    const Material& material = scene.materials[fill.material];
    print_row(scene.fill_key(i), fmt::format("\"{}\" (material {}, {:g} kg/m3) {}", material.name,
                                             fill.material, material.density, box_text(fill.box)));
  }
}

void describe_grains(const Scene& scene) {
  for (int n = 0; const grains::Population& population : scene.granular.populations) {
    print_row(
        fmt::format("grains.{}", n++),
        fmt::format("{:.3g} to {:.3g} m, each of {}, {}", population.smallest(),
                    population.largest(), counted(std::ssize(population.clump.pebbles), "sphere"),
                    box_text(population.box)));
  }
}

void describe_needs(const api::PreparedCase& prepared) {
  for (const Forecast& forecast : prepared.forecasts) {
    if (!forecast.amount.empty()) print_row(forecast.noun + "s", forecast.amount);
  }
  for (const std::string& note : api::resolution_notes(prepared)) print_row("resolution", note);
  for (const Forecast& forecast : prepared.forecasts) {
    if (forecast.dt == 0) continue;
    print_row(forecast.noun + " step", fmt::format("{:.3g} s, about {:.0f} steps", forecast.dt,
                                                   prepared.input.run.duration / forecast.dt));
  }
  print_row("memory", api::memory_text(prepared));
}

void describe_stages(const api::PreparedLand& prepared) {
  const landscape::LayerStacks& stacks = prepared.land.stacks;
  const landscape::ColumnGrid& grid = stacks.grid();
  print_row("land",
            fmt::format("{} x {} columns of {:g} m {}, with its floor at {:.6g} m", grid.columns,
                        grid.rows, grid.cell, box_text(stacks.bounds()), grid.height(grid.floor)));
  for (std::size_t n = 0; n < prepared.stages.size(); ++n) {
    const io::StageEntry& stage = prepared.input.stages[n];
    const erosion::Settings& erosion = prepared.stages[n].erosion;
    std::string text = stage.title();
    if (stage.action == io::Action::kErode) {
      text += fmt::format(": {} of {}", counted(erosion.iterations, "iteration"),
                          counted(erosion.particles, "particle"));
      if (!erosion.flow.field.empty())
        text += ", with velocities " + box_text(erosion.flow.field.box);
    }
    print_row(fmt::format("stage.{}", n), text);
  }
  print_row("memory", api::memory_text(prepared));
}

}  // namespace

int check(const std::filesystem::path& case_file, const std::vector<std::string>& settings) {
  const KokkosSession kokkos;
  const Warn warn = api::warning_printer();
  const auto ranks = single_rank();
  const io::Intake intake;
  const io::Case input = io::read_case(case_file, settings);
  if (input.catalyst) io::check_catalyst(*input.catalyst);
  if (input.is_staged) {
    const api::PreparedLand prepared = api::prepare_land(input, warn, *ranks);
    if (!input.title.empty()) print_row("title", input.title);
    describe_files(intake);
    describe_grounds(input);
    describe_stages(prepared);
    return 0;
  }
  const auto prepared = api::prepare_case(input, warn, *ranks);
  const Scene& scene = prepared->loaded.scene;

  if (!input.title.empty()) print_row("title", input.title);
  print_row("run", fmt::format("{:g} s{}, gravity {} m/s2", scene.run.duration,
                               scene.run.stop_at_rest ? " or until rest" : "",
                               point_text(scene.run.gravity)));
  if (input.ensemble.runs > 1)
    print_row("ensemble", fmt::format("{} runs; the blocks below are those of run {}",
                                      input.ensemble.runs, input.ensemble.show));
  if (scene.domain) {
    print_row("domain",
              box_text(scene.domain->box) + (scene.domain->plane_strain ? ", plane strain" : ""));
  }
  describe_files(intake);
  describe_terrain(input, prepared->loaded);
  describe_grounds(input);
  describe_blocks(input, scene);
  describe_fills(scene);
  describe_grains(scene);
  describe_map(input, prepared->loaded);
  describe_needs(*prepared);
  // This is only a warning, since the case may be meant for another machine.
  if (const auto shortage = api::memory_shortage(*prepared, 1, 1)) warn(*shortage);
  return 0;
}

}  // namespace scree::app

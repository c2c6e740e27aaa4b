// From the case's stages to tools, erosion and the cases of falls.
#include <fmt/format.h>

#include "scree/io/case/load_land.hpp"
#include "scree/io/read/flow_file.hpp"
#include "scree/solver/core/text.hpp"
#include "scree/solver/landscape/erosion/erosion.hpp"

namespace scree::io {
namespace {

// Only one of the two has any.
std::vector<Vec3> corners_of(const Polyline& line, const NumberRows& path) {
  std::vector<Vec3> corners;
  corners.reserve(line.size() + path.values.size());
  for (const Vec2 corner : line) corners.push_back(at_height(corner, 0));
  for (const std::vector<double>& row : path.values) corners.push_back({row[0], row[1], row[2]});
  const auto repeats = std::ranges::unique(corners);
  corners.erase(repeats.begin(), repeats.end());
  return corners;
}

landscape::Tool tool_of(const Case& input, const StageEntry& stage, const std::string& key,
                        const Warn& warn) {
  landscape::Tool tool = stage.tool;
  tool.path = corners_of(stage.line, stage.path);
  if (tool.path.empty()) tool.path = {stage.position};
  if (stage.file) {
    tool.mesh =
        placed(input, key + ".file", [&] { return read_solid(*stage.file, stage.up, warn); });
  }
  return tool;
}

std::string extent_text(const Box& box) {
  return fmt::format("between {} and {}", place_text(box.low), place_text(box.high));
}

[[noreturn]] void refuse_stray_flow(const Case& input, std::size_t index, const Box& ground) {
  const FlowEntry& flow = input.stages[index].flow;
  refuse(input,
         fmt::format("stage.{}.flow.{}", index,
                     flow.file           ? "file"
                     : flow.line.empty() ? "path"
                                         : "line"),
         fmt::format(
             "is a velocity field that misses the terrain, which lies {}. Check its coordinates{}.",
             extent_text(ground), flow.file ? ", `up` and flow.offset" : ""));
}

erosion::FlowField field_of(const Case& input, std::size_t index, const LoadedLand& land,
                            const Warn& warn) {
  const StageEntry& stage = input.stages[index];
  const FlowEntry& flow = stage.flow;
  const landscape::ColumnGrid& grid = land.stacks.grid();
  const Box ground = land.stacks.bounds();
  // Earlier stages may yet raise the land or dig into it.
  Box within = ground;
  within.low.z = grid.height(grid.floor);
  within.high.z += 0.5 * max(ground.size().x, ground.size().y);
  erosion::FlowField field;
  if (flow.file) {
    field = placed(input, fmt::format("stage.{}.flow.file", index), [&] {
      return read_flow(*flow.file,
                       {flow.array, stage.up, flow.offset, within, grid.cell, land.site.place},
                       warn);
    });
  } else if (const std::vector<Vec3> path = corners_of(flow.line, flow.path); path.size() > 1) {
    field = erosion::field_of({path, !flow.line.empty(), flow.speed, flow.width}, within);
  } else if (path.empty()) {
    return field;
  }
  if (std::ranges::none_of(field.velocities, [](float value) { return std::isfinite(value); }))
    refuse_stray_flow(input, index, ground);
  return field;
}

// So that messages point at the block's own lines.
void renumber_lines(const Case& input, std::int64_t from, std::size_t to, Case& fall) {
  const std::string old_key = fmt::format("block.{}", from);
  for (const auto& [key, line] : input.lines) {
    if (key == old_key || key.starts_with(old_key + "."))
      fall.lines[fmt::format("block.{}{}", to, key.substr(old_key.size()))] = line;
  }
}

}  // namespace

LoadedStage make_stage(const Case& input, std::size_t index, const LoadedLand& land,
                       const Warn& warn) {
  const StageEntry& stage = input.stages[index];
  const std::string key = fmt::format("stage.{}", index);
  LoadedStage loaded{tool_of(input, stage, key, warn), stage.erosion};
  Box reach;
  for (const Vec3& corner : loaded.tool.path) reach.include(at_height(plan(corner), 0));
  const bool needs_ground = stage.action == Action::kPour || !stage.line.empty();
  if (needs_ground && !reach.meets(land.stacks.grid().on_map().bounds())) {
    refuse(
        input, key + (stage.line.empty() ? ".position" : ".line"),
        fmt::format("is off the land, which lies {}. Move it.", extent_text(land.stacks.bounds())));
  }
  loaded.erosion.deposit = stage.material;
  if (!stage.start_polygon.empty()) loaded.erosion.start.area.polygons = {{{stage.start_polygon}}};
  loaded.erosion.flow.field = field_of(input, index, land, warn);
  return loaded;
}

void require_erodible(const Case& input, std::size_t index, const erosion::Settings& erosion,
                      const landscape::LayerStacks& stacks, double memory) {
  const std::string key = fmt::format("stage.{}", index);
  const landscape::ColumnGrid& grid = stacks.grid();
  const double bytes = bytes_needed(stacks, erosion);
  const bool has_voxels = erosion.form >= erosion::Form::kVoxels;
  const double cells =
      has_voxels ? erosion::voxel_count(grid, highest_ground(stacks, erosion)) : grid.size();
  if (bytes > memory || cells > erosion::kMostVoxels) {
    refuse(input, key,
           fmt::format("needs a grid of {:.3g} {} and {} particles, which is too large for the "
                       "memory: {:.3g} GB on "
                       "each rank, where {:.3g} GB are free. Enlarge land.cell{}.",
                       cells, has_voxels ? "voxels" : "columns", erosion.particles, bytes / 1e9,
                       memory / 1e9, has_voxels ? R"(, or erode on "layers")" : ""));
  }
  const Box ground = stacks.bounds();
  if (const double radius = std::ranges::max(erosion.radii);
      radius > max(ground.size().x, ground.size().y))
    refuse(input, key + ".particle.radius", "is wider than the land. Give it in m.");
  if (std::ranges::min(erosion.radii) < grid.cell / 20) {
    refuse(input, key + ".particle.radius",
           fmt::format("is under a twentieth of the cell of {:g} m. Enlarge it: the size of a "
                       "grain is particle.grain.",
                       grid.cell));
  }
  const erosion::Start& start = erosion.start;
  Box from = start.area.empty() ? start.box : bounds_of(start.area);
  if (from.empty()) return;
  from.low.z = ground.low.z, from.high.z = ground.high.z;
  if (!from.meets(ground)) {
    refuse(input, key + (start.area.empty() ? ".start.box" : ".start.polygon"),
           fmt::format("is off the land, which lies {}. Move it.", extent_text(ground)));
  }
}

void require_flow_on_ground(const Case& input, std::size_t index, const erosion::Settings& erosion,
                            const landscape::LayerStacks& stacks) {
  const erosion::FlowField& field = erosion.flow.field;
  if (field.empty()) return;
  const double spacing = field.box.size().z / max(field.nodes[2] - 1, 1);
  if (!meets_ground(field, stacks, max(std::ranges::max(erosion.radii), spacing)))
    refuse_stray_flow(input, index, stacks.bounds());
}

Case fall_case(const Case& input, std::size_t index, const std::filesystem::path& surface,
               const std::optional<std::filesystem::path>& rocks) {
  const StageEntry& stage = input.stages[index];
  Case fall = input;
  fall.is_staged = false, fall.land.reset(), fall.layers.clear(), fall.stages.clear();
  fall.title = input.title + (input.title.empty() ? "" : ": ") + stage.title();
  fall.run.duration = stage.duration.value_or(input.run.duration);
  // Or each fall would repeat the draws of the first.
  fall.run.seed +=
      std::ranges::count(std::span(input.stages).first(index), Action::kFall, &StageEntry::action);
  fall.ensemble.runs = stage.runs.value_or(input.ensemble.runs);
  fall.ensemble.show = min(fall.ensemble.show, fall.ensemble.runs - 1);

  std::erase_if(fall.terrain, [](const TerrainEntry& entry) { return !entry.is_structure(); });
  fall.terrain.insert(
      fall.terrain.begin(),
      {.file = surface, .ground = input.terrain.front().ground, .grounds = ground_names(input)});
  if (!stage.blocks.empty() || stage.release != Release::kNothing) {
    fall.blocks.clear();
    for (const std::int64_t block : stage.blocks) {
      renumber_lines(input, block, fall.blocks.size(), fall);
      fall.blocks.push_back(input.blocks[block]);
    }
  }
  std::erase_if(fall.sources, [&](const SourceEntry& source) {
    return std::ranges::none_of(
        fall.blocks, [&](const BlockEntry& block) { return block.source == source.name; });
  });
  if (rocks) fall.debris.push_back({.from = rocks, .is_released = true});
  return fall;
}

Case case_until(const Case& input, std::size_t done, std::size_t begun) {
  Case part = input;
  part.stages.resize(min(begun, input.stages.size()));
  bool falls = false, releases = false;
  std::size_t blocks = 0;
  for (std::size_t n = 0; n < part.stages.size(); ++n) {
    StageEntry& stage = part.stages[n];
    if (stage.action != Action::kFall) continue;
    falls = true, releases = releases || stage.release != Release::kNothing;
    if (stage.blocks.empty() && stage.release == Release::kNothing) blocks = input.blocks.size();
    for (const std::int64_t block : stage.blocks) blocks = max<std::size_t>(blocks, block + 1);
    stage.duration =
        n < done ? std::optional(stage.duration.value_or(input.run.duration)) : std::nullopt;
    stage.runs = n < done ? std::optional(stage.runs.value_or(input.ensemble.runs)) : std::nullopt;
  }
  part.blocks.resize(blocks);
  if (!releases) part.land->rock_size.reset();
  if (falls) return part;
  Case land_alone;
  static_cast<KeyedFile&>(land_alone) = input;
  land_alone.is_staged = true;
  land_alone.run = {.seed = input.run.seed, .gravity = input.run.gravity};
  land_alone.terrain = part.terrain, land_alone.land = part.land;
  land_alone.layers = part.layers, land_alone.stages = part.stages;
  return land_alone;
}

}  // namespace scree::io

// What spans several keys of the land and its stages.
#include <fmt/format.h>

#include "scree/io/case/cross_checks.hpp"

namespace scree::io {
namespace {

void settle_angles(const Case& input, const char* key, landscape::Repose& repose,
                   std::optional<double> start) {
  repose.start = start.value_or(repose.stop + 2);
  if (repose.start < repose.stop)
    refuse(input, key,
           fmt::format("is {}, but must be at least the repose of {}.", repose.start, repose.stop));
}

void check_terrain(const Case& input) {
  if (input.terrain.empty() || input.terrain.front().is_structure()) {
    refuse(input,
           input.lines.contains("land") ? "land"
           : input.layers.empty()       ? "stage"
                                        : "layer",
           "needs ground to start from. Add a [[terrain]] that is not built.");
  }
  for (std::size_t n = 1; n < input.terrain.size(); ++n) {
    if (input.terrain[n - 1].is_structure() && !input.terrain[n].is_structure())
      refuse(input, fmt::format("terrain.{}", n),
             "is part of the land. Put it before what is built on that.");
  }
}

void check_erosion(const Case& input, const StageEntry& stage, const std::string& key) {
  if (stage.erosion.radii.size() > 2)
    refuse(input, key + ".particle.radius", "is one number, or the least and the most.");
  if (input.lines.contains(key + ".flow.path") && stage.flow.path.values.size() < 2)
    refuse(input, key + ".flow.path", "needs two or more points.");
}

void check_fall(const Case& input, const StageEntry& stage, const std::string& key) {
  if (!stage.duration && input.run.duration == 0)
    refuse(input, key + ".duration", "is missing. Give it in s, here or as run.duration.");
  for (const std::int64_t block : stage.blocks) {
    if (block >= std::ssize(input.blocks)) {
      refuse(input, key + ".blocks",
             fmt::format("names {}, but the case has {} [[block]] tables. Count from 0.", block,
                         input.blocks.size()));
    }
  }
  const bool releases = stage.release != Release::kNothing;
  if (releases && !input.land->rock_size)
    refuse(input, key + ".release", "needs land.rocks.size. Give the size of a rock in m.");
  if (!releases && input.blocks.empty() && input.debris.empty() && !input.has_points())
    refuse(input, key,
           "has nothing to fall. Give it a `release`, or add a [[block]] or a [[fill]].");
  const std::int64_t runs = stage.runs.value_or(input.ensemble.runs);
  if (runs > 1 && (releases ? stage.blocks.empty() : input.blocks.empty()))
    refuse(input, key + ".runs",
           "is above 1, but only a [[block]] differs between runs. Set it to 1.");
}

void check_stage(const Case& input, const StageEntry& stage, const std::string& key) {
  const auto is_plain = [](unsigned char c) {
    return std::isalnum(c) != 0 || c == '-' || c == '_';
  };
  if (stage.name && (stage.name->empty() || stage.name->size() > 64 ||
                     !std::ranges::all_of(*stage.name, is_plain)))
    refuse(input, key + ".name", "may name a folder. Use up to 64 letters, digits, - and _.");
  if (stage.action == Action::kPour && !is_loose(stage.material))
    refuse(input, key + ".material", R"(cannot be poured. Use "rocks" or "sand".)");
  if (stage.action != Action::kAdd && !is_solid(stage.material))
    refuse(input, key + ".material", "must be a solid here. Water can only be added.");
  if (input.lines.contains(key + ".path") && stage.path.values.size() < 2)
    refuse(input, key + ".path", "needs two or more points.");
  if (stage.action == Action::kErode) check_erosion(input, stage, key);
  if (stage.action == Action::kFall) check_fall(input, stage, key);
}

}  // namespace

void check_land(Case& input) {
  if (input.is_staged && input.stages.empty())
    refuse(input, "stage", "is empty. Add a [[stage]], or remove it.");
  if (!input.land && input.layers.empty() && input.stages.empty()) return;
  LandEntry& land = input.land ? *input.land : input.land.emplace();
  check_terrain(input);
  settle_angles(input, "land.rocks.start", land.settings.rocks, land.rocks_start);
  settle_angles(input, "land.sand.start", land.settings.sand, land.sand_start);
  for (std::size_t n = 0; n < input.layers.size(); ++n) {
    const Drawing& drawing = input.layers[n].drawing;
    if (drawing.file && !drawing.polygon.empty())
      refuse(input, fmt::format("layer.{}", n), "has both `polygon` and `file`. Give one of them.");
  }
  for (std::size_t n = 0; n < input.stages.size(); ++n)
    check_stage(input, input.stages[n], fmt::format("stage.{}", n));
}

}  // namespace scree::io

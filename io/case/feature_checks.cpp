// Refuses a feature that none of the case's matter would feel. docs/methods.md has the table.
#include <fmt/format.h>

#include "scree/io/case/cross_checks.hpp"
#include "scree/io/case/keys.hpp"
#include "scree/io/case/loaded_case.hpp"
#include "scree/io/case/presets.hpp"

namespace scree::io {
namespace {

bool has_blocks(const Case& input) {
  return input.has_blocks() || std::ranges::any_of(input.stages, [](const StageEntry& stage) {
           return stage.action == Action::kFall && stage.release != Release::kNothing;
         });
}

bool is_water(const Case& input, const std::string& material) {
  return input.materials[index_named(input.materials, material)].is_water();
}

bool has_only_water(const Case& input) {
  const auto is_wet = [&](const auto& entry) { return is_water(input, entry.material); };
  return !input.has_grains() && !input.wakes() && std::ranges::all_of(input.fills, is_wet) &&
         std::ranges::all_of(input.inflows, is_wet);
}

bool has_water(const Case& input) {
  const auto is_wet = [&](const auto& entry) { return is_water(input, entry.material); };
  return std::ranges::any_of(input.fills, is_wet) || std::ranges::any_of(input.inflows, is_wet);
}

struct GivenTable {
  const char* name;
  bool is_given;
};

void refuse_any(const Case& input, std::initializer_list<GivenTable> tables, std::string_view why) {
  for (const auto& [name, is_given] : tables) {
    if (is_given) refuse(input, fmt::format("{}.0", name), why);
  }
}

// A value of 0 or that of the preset asks for nothing. A stored case lists every key.
void check_ground(const Case& input, GroundEntry given, std::string_view matter,
                  bool has_friction) {
  GroundEntry usual{.ground = has_friction ? kGroundPresets[given.preset].ground : Ground{},
                    .preset = has_friction ? given.preset : 0};
  const Keys given_keys = keys_of(given), usual_keys = keys_of(usual);
  for (std::size_t n = 0; n < given_keys.size(); ++n) {
    const Key& key = given_keys[n];
    const auto* const number = std::get_if<double*>(&key.slot);
    const bool is_friction =
        key.name == "friction" || (key.name == "spread.friction" && !input.has_grains());
    if ((has_friction && is_friction) || (key.name == "manning" && has_water(input)) ||
        (number && **number == 0) || value_text(key) == value_text(usual_keys[n]))
      continue;
    refuse(input, fmt::format("ground.{}.{}", given.name, key.name),
           fmt::format("would be ignored, as {} {}, and the case has no blocks. Remove it.", matter,
                       has_friction ? "feel only the ground's friction"
                                    : "feel only the ground's `manning`"));
  }
}

void check_without_blocks(const Case& input) {
  const bool only_water = has_only_water(input);
  const char* matter = input.has_grains() ? "grains" : only_water ? "points of water" : "points";
  for (std::size_t n = 0; n < input.forests.size(); ++n) {
    if (input.forests[n].canopy.drag == 0) continue;
    refuse(
        input, fmt::format("forest.{}.drag", n),
        fmt::format("acts only on blocks, and the case has only {}. They feel the stems, so give "
                    "those a `diameter` instead.",
                    matter));
  }
  for (std::size_t n = 0; only_water && n < input.fences.size(); ++n) {
    refuse(input, fmt::format("fence.{}", n),
           "lets water pass, and the case has nothing else. Make it a [[line]], or build a wall as "
           "a [[terrain]].");
  }
  for (std::size_t n = 0; only_water && n < input.stages.size(); ++n) {
    if (input.stages[n].action == Action::kFall && input.stages[n].deposits)
      refuse(input, fmt::format("stage.{}", n),
             "has only water, which leaves no deposit. Set deposit = false.");
  }
  refuse_any(input, {{"section", !input.sections.empty()}},
             fmt::format("counts only blocks, and the case has only {}. Remove it.", matter));
  for (const GroundEntry& ground : input.grounds) check_ground(input, ground, matter, !only_water);
}

}  // namespace

void check_features(const Case& input) {
  // Stages that are replaced by --set are a look at a part of the case.
  const auto first_stage = input.lines.find("stage.0");
  if (first_stage != input.lines.end() && first_stage->second > 0 &&
      std::ranges::count(input.stages, Action::kFall, &StageEntry::action) == 0) {
    refuse_any(
        input,
        {{"block", !input.blocks.empty()},
         {"debris", !input.debris.empty()},
         {"fill", !input.fills.empty()},
         {"inflow", !input.inflows.empty()},
         {"fence", !input.fences.empty()},
         {"forest", !input.forests.empty()},
         {"line", !input.observers.empty()},
         {"zone", !input.zones.empty()},
         {"section", !input.sections.empty()}},
        R"(would be ignored, as no stage is a fall. Add one with do = "fall", or remove it.)");
  }
  if (!has_blocks(input) && (input.has_points() || input.has_grains())) check_without_blocks(input);
}

}  // namespace scree::io

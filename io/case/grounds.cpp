#include "scree/io/case/grounds.hpp"

#include <fmt/format.h>

#include "scree/io/case/keys.hpp"
#include "scree/io/case/presets.hpp"

namespace scree::io {
namespace {

bool drops_blocks(const Case& input) {
  return !input.blocks.empty() || !input.debris.empty() ||
         std::ranges::any_of(input.stages, [](const StageEntry& stage) {
           return stage.action == Action::kFall && stage.release != Release::kNothing;
         });
}

void complete_ground(const Case& input, GroundEntry& entry) {
  const auto is_given = [&](std::string_view key) {
    return input.lines.contains(fmt::format("ground.{}.{}", entry.name, key));
  };
  // A ground with keys and no preset is exactly what they say, as a closed form needs it to be.
  const bool is_described = std::ranges::any_of(
      keys_of(entry), [&](const Key& key) { return key.name != "manning" && is_given(key.name); });
  Ground& ground = entry.ground;
  if (!is_described && drops_blocks(input)) {
    const double manning = ground.manning;
    entry.preset = kUsualPreset;
    ground = kGroundPresets[kUsualPreset].ground;
    ground.manning = manning;
  }
  ground.number = static_cast<int>(&entry - input.grounds.data());
  ground.is_drawn = input.ensemble.draws_grounds;
  // Values that were fitted for Lu et al.'s law hold only without the preset's soil.
  if (!is_given("scar_strength")) return;
  if (!is_given("strength")) ground.strength = 0;
  if (!is_given("stone_size")) ground.stone_size = 0;
  if (!is_given("roughness_slope")) ground.roughness_slope = 0;
}

void check_values(const Case& input, const std::string& name, const Ground& ground) {
  const auto refuse_if = [&](bool is_wrong, const char* key, const std::string& complaint) {
    if (is_wrong) refuse(input, fmt::format("ground.{}.{}", name, key), complaint);
  };
  const auto require_pascals = [&](const char* key, double value, double least, const char* usual) {
    refuse_if(value > 0 && value < least, key,
              fmt::format("is {} Pa, which is softer than any soil. Give it in Pa, as {}.", value,
                          usual));
  };
  require_pascals("scar_strength", ground.scar_strength, 1e5, "15e6");
  require_pascals("strength", ground.strength, 5e3, "400e3");
  require_pascals("young", ground.young, 1e5, "20e6");
  refuse_if(ground.yields() && ground.scar_strength > 0, "scar_strength",
            "and `strength` are two laws for the same soil. Remove one.");
  refuse_if(
      ground.stone_size > 3, "stone_size",
      fmt::format("is {} m, which is no stone. Give it in m, or lay such blocks as [[debris]].",
                  ground.stone_size));
  refuse_if(ground.roughness > ground.roughness_length / 2, "roughness",
            fmt::format("is {} m, which is over half its roughness_length of {} m. Lengthen that.",
                        ground.roughness, ground.roughness_length));
}

}  // namespace

std::vector<std::pair<std::string, std::string>> ground_references(const Case& input) {
  std::vector<std::pair<std::string, std::string>> used;
  const auto add = [&](const std::string& key, const std::optional<std::string>& name) {
    if (name) used.emplace_back(key, *name);
  };
  const auto add_covers = [&](const std::string& table, const GroundNames& names) {
    for (int s = 0; s < landscape::kSolids; ++s)
      add(fmt::format("{}.grounds.{}", table, landscape::kLayerMaterialNames[s]), names[s]);
  };
  for (std::size_t n = 0; n < input.terrain.size(); ++n) {
    add(fmt::format("terrain.{}.ground", n), input.terrain[n].ground);
    add_covers(fmt::format("terrain.{}", n), input.terrain[n].grounds);
  }
  for (std::size_t n = 0; n < input.zones.size(); ++n)
    add(fmt::format("zone.{}.ground", n), input.zones[n].ground);
  if (input.land) add_covers("land", input.land->grounds);
  return used;
}

void complete_grounds(Case& input) {
  for (int n = 0; TerrainEntry & piece : input.terrain) {
    const bool is_named = input.lines.contains(fmt::format("terrain.{}.ground", n++));
    if (!piece.bank.line.empty() && !is_named && drops_blocks(input))
      piece.ground = kEmbankmentGround;
  }
  for (GroundEntry& entry : input.grounds) complete_ground(input, entry);
  link_implicit_grounds(input);
}

void link_implicit_grounds(Case& input) {
  const auto used = ground_references(input);
  for (const std::string name : {kEmbankmentGround, kDefaultGround}) {
    if (input.lines.contains("ground." + name)) continue;
    const bool is_used =
        std::ranges::any_of(used, [&](const auto& use) { return use.second == name; });
    const auto entry = std::ranges::find(input.grounds, name, &GroundEntry::name);
    if (entry == input.grounds.end()) {
      if (is_used) complete_ground(input, input.grounds.emplace_back(GroundEntry{.name = name}));
    } else if (!is_used) {
      input.grounds.erase(entry);
    }
  }
}

void check_grounds(const Case& input) {
  for (const GroundEntry& entry : input.grounds) check_values(input, entry.name, entry.ground);
}

void renew_grounds(const Case& input, Scene& scene) {
  const auto renew = [&](Ground& ground) {
    const auto same = std::ranges::find(input.grounds, ground.number,
                                        [](const auto& entry) { return entry.ground.number; });
    // Only an embankment's ground can have gone, and the default one has then taken its place.
    ground = same != input.grounds.end()
                 ? same->ground
                 : input.grounds[index_named(input.grounds, kDefaultGround)].ground;
  };
  for (TerrainPiece& piece : scene.terrain) {
    renew(piece.ground);
    std::ranges::for_each(piece.grounds, renew);
  }
  for (Zone& zone : scene.zones) {
    if (zone.ground) renew(*zone.ground);
  }
}

}  // namespace scree::io

// What the ground of a run was fitted to. docs/validation.md has the evidence.
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <set>

#include "scree/io/case/keys.hpp"
#include "scree/io/case/presets.hpp"
#include "scree/postproc/report/parts.hpp"

namespace scree::report {
namespace {

// The keys that differ from the preset's, or without one from the defaults.
std::vector<std::string_view> own_keys(io::GroundEntry entry) {
  io::GroundEntry start{entry.name, io::kGroundPresets[entry.preset].ground, entry.preset};
  const io::Keys given = keys_of(entry), preset = keys_of(start);
  std::vector<std::string_view> names;
  for (std::size_t k = 0; k < given.size(); ++k) {
    if (value_text(given[k]) != value_text(preset[k])) names.push_back(given[k].name);
  }
  return names;
}

std::string origin_of(const io::GroundEntry& entry) {
  const io::GroundPreset& preset = io::kGroundPresets[entry.preset];
  const std::string start =
      entry.preset == 0 ? "Scree's default values, which were fitted to nothing"
                        : fmt::format("the preset \"{}\", which {}", preset.name, preset.evidence);
  const std::vector<std::string_view> own = own_keys(entry);
  if (own.empty()) return fmt::format("Ground \"{}\" has {}.", entry.name, start);
  return fmt::format(
      "Ground \"{}\" has the user's own {}, which Scree cannot vouch for. Otherwise it has {}.",
      entry.name, fmt::join(own, ", "), start);
}

std::set<std::string> grounds_in_use(const io::Case& input) {
  std::set<std::string> names;
  const auto add = [&](const std::optional<std::string>& name) {
    if (name) names.insert(*name);
  };
  for (const io::TerrainEntry& piece : input.terrain) {
    add(piece.ground);
    std::ranges::for_each(piece.grounds, add);
  }
  for (const io::ZoneEntry& zone : input.zones) add(zone.ground);
  if (input.land) std::ranges::for_each(input.land->grounds, add);
  return names;
}

}  // namespace

std::vector<std::string> calibration_caveats(const io::Case& input) {
  std::vector<std::string> said;
  bool has_own_values = false;
  for (const std::string& name : grounds_in_use(input)) {
    const auto found = std::ranges::find(input.grounds, name, &io::GroundEntry::name);
    const io::GroundEntry entry = found == input.grounds.end() ? io::GroundEntry{name} : *found;
    said.push_back(origin_of(entry));
    has_own_values = has_own_values || !own_keys(entry).empty();
  }
  if (said.empty()) return said;
  said.insert(
      said.begin(),
      fmt::format("The ground is not calibrated for this site{}. Run-outs, energies and "
                  "heights depend strongly on it. Hold the results against what has "
                  "fallen there before you take a design value from them.",
                  has_own_values ? ", unless the user's own values were fitted to it" : ""));
  return said;
}

}  // namespace scree::report

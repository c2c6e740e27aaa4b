#include "scree/io/case/cross_checks.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "scree/io/case/grounds.hpp"
#include "scree/io/case/suggest.hpp"

namespace scree::io {
namespace {

// A key that names an entry of another table.
struct Reference {
  std::string key;
  std::string_view name;
};

template <class Entry, class Name>
void add_references(std::vector<Reference>& references, const std::vector<Entry>& entries,
                    std::string_view table, std::string_view key, Name Entry::* member) {
  for (std::size_t n = 0; n < entries.size(); ++n) {
    const std::string place = fmt::format("{}.{}.{}", table, n, key);
    const Name& name = entries[n].*member;
    if constexpr (std::is_same_v<Name, std::string>) {
      references.push_back({place, name});
    } else if (name) {
      references.push_back({place, *name});
    }
  }
}

void check_references(const Case& input, std::string_view user,
                      const std::vector<Reference>& references, std::string_view target,
                      const std::vector<std::string_view>& defined) {
  for (const auto& [key, name] : references) {
    if (std::ranges::count(defined, name) > 0) continue;
    refuse(input, key,
           fmt::format("is \"{0}\", but the case has no [{1}.{0}]. {2}", name, target,
                       suggest(name, defined)));
  }
  // A mistyped name in an override would otherwise make a new entry, and change nothing.
  const std::vector<std::string_view> used = names_of(references);
  for (const std::string_view name : defined) {
    const auto line = input.lines.find(fmt::format("{}.{}", target, name));
    if (line == input.lines.end() || line->second > 0 || std::ranges::count(used, name) > 0) {
      continue;
    }
    refuse(input, line->first,
           fmt::format("is not in the case file, and no [[{}]] uses it. {}", user,
                       used.empty() ? "Leave it out." : suggest(name, used)));
  }
}

void link_grounds(Case& input) {
  complete_grounds(input);
  const auto references = ground_references(input);
  std::vector<Reference> used;
  used.reserve(references.size());
  for (const auto& [key, name] : references) used.push_back({key, name});
  check_references(input, "terrain", used, "ground", names_of(input.grounds));
  check_grounds(input);
}

void check_points(const Case& input) {
  std::vector<Reference> used;
  add_references(used, input.fills, "fill", "material", &FillEntry::material);
  add_references(used, input.inflows, "inflow", "material", &InflowEntry::material);
  add_references(used, input.layers, "layer", "wakes", &LayerEntry::wakes);
  check_references(input, "fill", used, "material", names_of(input.materials));
  if (input.has_points() && !input.grid) {
    refuse(input,
           !input.fills.empty()     ? "fill.0"
           : !input.inflows.empty() ? "inflow.0"
                                    : used.front().key,
           "needs grid.cell. Add a [grid] table with the cell size in m.");
  }
  check_soil(input);
}

void check_domain(const Case& input) {
  if (!input.domain) return;
  const Domain& domain = *input.domain;
  if (domain.plane_strain && domain.repeats(1))
    refuse(input, "domain.periodic", R"(cannot take y with `plane_strain`. Set it to "x".)");
  if (domain.periodic != Periodic::kNone && input.wakes())
    refuse(input, "domain.periodic",
           "cannot be used with a layer that wakes. Give the soil as a [[fill]].");
  if (domain.absorbs() && input.fills.empty()) {
    refuse(input, domain.floor == Wall::kAbsorbing ? "domain.floor" : "domain.walls",
           "can absorb only the waves in a fill. Add a [[fill]], or choose another kind.");
  }
}

void check_blocks(const Case& input) {
  std::vector<Reference> used;
  add_references(used, input.blocks, "block", "source", &BlockEntry::source);
  check_references(input, "block", used, "source", names_of(input.sources));
  for (std::size_t n = 0; n < input.blocks.size(); ++n) {
    const BlockEntry& block = input.blocks[n];
    if (block.recipe.volumes.law == VolumeLaw::kLogNormal && block.recipe.volumes.values.size() > 1)
      refuse(input, fmt::format("block.{}.volume", n),
             "is the log-normal's median. Give one number.");
  }
  const EnsembleSettings& ensemble = input.ensemble;
  if (ensemble.show >= ensemble.runs) {
    refuse(input, "ensemble.show",
           fmt::format("is {}, but the runs are numbered from 0 to {}.", ensemble.show,
                       ensemble.runs - 1));
  }
  if (ensemble.runs == 1 || !input.blocks.empty()) return;
  if (!input.has_flow())
    refuse(input, "ensemble.runs",
           "is above 1, but nothing would differ between runs. Add a [[block]].");
  const auto varies = [](const GroundEntry& entry) { return entry.ground.spread.friction > 1; };
  if (!ensemble.draws_grounds || std::ranges::none_of(input.grounds, varies)) {
    refuse(input, "ensemble.runs",
           "is above 1, but nothing would differ between runs. Set ensemble.draw_grounds to true, "
           "and give a ground a `spread.friction`.");
  }
}

int ways_given(const Drawing& drawing) {
  return !drawing.points.empty() + !drawing.line.empty() + !drawing.polygon.empty() +
         drawing.file.has_value();
}

// `names` are those that other entries have taken.
template <class Entry>
void check_drawings(const Case& input, const std::vector<Entry>& entries, std::string_view table,
                    std::string_view own_key, std::set<std::string>& names) {
  for (std::size_t n = 0; n < entries.size(); ++n) {
    const std::string key = fmt::format("{}.{}", table, n);
    if (ways_given(entries[n].drawing) != 1)
      refuse(input, key, fmt::format("needs either `{}` or `file`. Give one of them.", own_key));
    if constexpr (requires { entries[n].name; }) {
      if (!names.insert(entries[n].name).second)
        refuse(input, key + ".name", "is taken. Give each its own, to tell their results apart.");
    }
  }
}

void check_map(const Case& input) {
  std::set<std::string> zones, lines, sections;
  check_drawings(input, input.sections, "section", "line", sections);
  check_drawings(input, input.zones, "zone", "polygon", zones);
  check_drawings(input, input.forests, "forest", "polygon", zones);
  check_drawings(input, input.fences, "fence", "line", lines);
  check_drawings(input, input.observers, "line", "line", lines);
  for (const SourceEntry& source : input.sources) {
    const int ways = ways_given(source.drawing);
    if (ways == 1 || (ways == 0 && source.slope)) continue;
    refuse(input, "source." + source.name,
           "needs one of `points`, `line`, `polygon` and `file`, or `slope` alone.");
  }
  for (std::size_t n = 0; n < input.forests.size(); ++n) {
    const std::string key = fmt::format("forest.{}", n);
    if (!input.lines.contains(key + ".drag") && !input.forests[n].diameter)
      refuse(input, key, "would do nothing. Give it a `drag`, or stems of some `diameter`.");
  }
}

}  // namespace

void check_across_keys(Case& input) {
  link_grounds(input);
  check_grains(input);
  check_domain(input);
  check_points(input);
  check_water(input);
  check_blocks(input);
  check_map(input);
  check_fragments(input);
  check_land(input);
}

}  // namespace scree::io

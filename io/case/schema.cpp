#include "scree/io/case/schema.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "scree/io/case/keys.hpp"

namespace scree::io {
namespace {

template <class T, class... Kinds>
concept OneOf = (std::is_same_v<T, Kinds> || ...);

template <class T>
concept Named = OneOf<T, GroundEntry, Material, SourceEntry, Variant, Dataset, Check, Refinement>;

template <class T>
Entry entry_of(T& item) {
  Entry entry{.keys = [&item] { return keys_of(item); }};
  if constexpr (Named<T>) entry.name = item.name;
  return entry;
}

template <class T>
Table table(std::string_view name, T& item, std::string_view help) {
  return {name, Form::kSingle, help, [&item](const std::string&) { return entry_of(item); },
          [&item] { return std::vector{entry_of(item)}; }};
}

template <class T>
Table table(std::string_view name, std::optional<T>& item, std::string_view help) {
  return {name, Form::kSingle, help,
          [&item](const std::string&) { return entry_of(item.emplace()); },
          [&item] { return item ? std::vector{entry_of(*item)} : std::vector<Entry>{}; }};
}

template <class T>
Table table(std::string_view name, std::vector<T>& items, std::string_view help) {
  const auto add = [&items]([[maybe_unused]] const std::string& entry_name) {
    T& item = items.emplace_back();
    if constexpr (Named<T>) item.name = entry_name;
    return entry_of(item);
  };
  const auto entries = [&items] {
    std::vector<Entry> all(items.size());
    std::ranges::transform(items, all.begin(), entry_of<T>);
    return all;
  };
  return {name, Named<T> ? Form::kNamed : Form::kList, help, add, entries};
}

Table run_table(Case& input) {
  const Entry entry{.keys = [&input] { return run_keys(input.run, input.is_staged); }};
  return {"run", Form::kSingle, "The only table that every case without stages needs.",
          [entry](const std::string&) { return Entry(entry); },
          [entry] { return std::vector{entry}; }};
}

}  // namespace

std::string Table::header(std::string_view entry_name) const {
  if (form == Form::kNamed) return fmt::format("[{}.{}]", name, entry_name);
  return form == Form::kList ? fmt::format("[[{}]]", name) : fmt::format("[{}]", name);
}

std::vector<Key> top_level_keys(Case& input) {
  return {
      Key{"format", &input.format, "", "Version of the case format"}.in({.low = 1, .high = 1}),
      Key{"title", &input.title, "", "Copied into `summary.json`"},
  };
}

std::vector<Table> tables_of(Case& input) {
  return {
      run_table(input),
      table("ensemble", input.ensemble,
            "Repeats the scene, for [hazard maps and design values](hazard.md)."),
      table("terrain", input.terrain,
            "One piece of the slope, from a file or a profile, or an embankment on it."),
      table("ground", input.grounds,
            "How a piece of terrain meets blocks and points. The ground named `default` exists "
            "even if the case does not define it."),
      table(
          "land", input.land,
          "Makes the terrain into [stacks of layers](land.md), but for what is built. A case with "
          "layers or stages has it even if it does not say so."),
      table("layer", input.layers, "Lies on the land as it is by then, in the order of the file."),
      table("stage", input.stages,
            "One thing that is done to the land, in the order of the file: [an edit or a "
            "fall](land.md), or [erosion](erosion.md)."),
      table(
          "block", input.blocks,
          "One rigid block, or a mass of [fragments](fragments.md). Ids count from 0 in the order "
          "of the file. A key such as `cut.sets` may also stand as `sets` under `[block.cut]`."),
      table("debris", input.debris,
            "[Blocks that lie still](fragments.md#debris) when a run begins. Their ids come last."),
      table("source", input.sources,
            "Where blocks start: on the highest ground at points and lines, and anywhere on the "
            "ground of an area."),
      table("zone", input.zones,
            "An area in which to count blocks, and optionally another ground."),
      table("forest", input.forests, "A layer of drag, single stems, or both."),
      table("fence", input.fences, "An upright net. Its crossings are recorded as a line's are."),
      table("line", input.observers, "Records each block that crosses it, and changes nothing."),
      table("section", input.sections,
            "A line along which `sections.csv` sums the volume that is lost and gained."),
      table("domain", input.domain,
            "Bounds the scene; without it space is open. The top is always open. Closed faces "
            "hold blocks too, without rebound, and \"stick\" is friction 1 for them."),
      table("grid", input.grid, "The grid that carries the points. A case with fills needs it."),
      table("material", input.materials,
            "What points are made of. Indices count from 0 in the order of the file."),
      table("fill", input.fills,
            "Points in a box, a mesh, a layer or up to a level. What lies under the terrain or "
            "inside a block is left out, and "
            "where fills overlap the later one holds."),
      table("inflow", input.inflows, "A nozzle that adds points as the run goes on."),
      table(
          "grains", input.grains,
          "[Single grains](grains.md) of one kind. What lies under the terrain, in a block or in a "
          "later entry's grains is left out."),
      table("granular", input.granular, "What all grains share."),
      table("wind", input.wind, "Air that drags on grains. Without it there is none."),
      table(
          "shaking", input.shaking,
          "An [earthquake](earthquakes.md). It shakes the ground under everything, and results are "
          "seen from the ground."),
      table("probe", input.probes, "[Columns of `probes.csv`](measuring.md#probes)."),
      table(
          "maps", input.maps,
          "A case with blocks gets maps if it has a raster, several runs, fragments, debris, or a "
          "`cell` here."),
      table("output", input.output, "How often to record. This never changes the result."),
      table("checkpoint", input.checkpoint,
            "How often to save the state for [`--restart`](checkpoints.md). A run that is asked "
            "to stop saves it whatever this says."),
      table("catalyst", input.catalyst, "[ParaView scripts](catalyst.md) to run in situ."),
  };
}

std::vector<Table> tables_of(ElementCase& input) {
  return {
      table("material", input.materials, "As in [a case](case-file.md#materialname)."),
      table("test", input.tests, "One specimen, and the path along which it is loaded."),
  };
}

std::vector<Table> tables_of(Study& study) {
  return {
      table("vary", study.factors, "A key of the case that differs from sample to sample."),
      table("observed", study.observed, "What a [calibration](studies.md#calibration) fits to."),
  };
}

std::vector<Table> tables_of(Survey& survey) {
  return {
      table("before", survey.before, "The earlier scan, or the only one."),
      table("after", survey.after, "The later scan."),
      table("sample", survey.sample, "How meshes, or the cliff, are scanned."),
      table("cliff", survey.cliff,
            "Generates a jointed cliff with a fall, in place of both scans."),
      table("clean", survey.clean, "What is dropped from each scan."),
      table("align", survey.align, "The picked pairs come before the cleaning, and ICP after it."),
      table("change", survey.change, "M3C2, and its clusters."),
      table("mesh", survey.mesh, "The terrain."),
      table("rock", survey.rock, "The body that falls."),
      table("joints", survey.joints, "Planes, and their sets."),
      table("case", survey.fall, "Goes into the case. The ground's defaults are guesses."),
      table("zone", survey.zones, "An area in which to compare volumes. It goes into the case."),
  };
}

std::vector<Table> tables_of(Validation& site) {
  return {
      table("variant", site.variants, "The case with some keys changed, or another case."),
      table("observed", site.datasets,
            "Measurements. An entry with neither `file` nor `values` keeps a place for them."),
      table("check", site.checks, "One row of the table."),
      table("refine", site.refinements,
            "How a check's number depends on a key, such as the cell. It runs only with `--full`, "
            "and has no verdict."),
  };
}

std::string_view unit_of(std::string_view key) {
  const auto take = [&] {
    const std::string_view name = key.substr(0, key.find('.'));
    key.remove_prefix(std::min(name.size() + 1, key.size()));
    return name;
  };
  Case blank;
  ElementCase tests;
  const std::vector<Table> tables = key.starts_with("test.") ? tables_of(tests) : tables_of(blank);
  const auto table = std::ranges::find(tables, take(), &Table::name);
  if (table == tables.end()) return "";
  if (table->form != Form::kSingle) take();
  for (const Key& known : table->add("").keys()) {
    if (key == known.name || key.starts_with(fmt::format("{}.", known.name))) return known.unit;
  }
  return "";
}

}  // namespace scree::io

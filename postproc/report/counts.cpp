// What was counted at fences, lines and zones.
#include <fmt/format.h>

#include <array>
#include <set>

#include "scree/postproc/report/parts.hpp"

namespace scree::report {
namespace {

constexpr std::array kQuantities{"kinetic", "top_height", "speed", "station"};
constexpr std::string_view kOutcomes[] = {"passed", "over", "held", "broke", "adrift"};
using Samples = std::array<std::vector<double>, kQuantities.size()>;
using Parents = std::map<BlockKey, BlockKey>;

// Of the pieces that have broken off.
Parents read_parents(const Folder& folder) {
  Parents parents;
  if (!folder.has("fractures.csv")) return parents;
  for (const char* table : {"blocks.csv", "fractures.csv"}) {
    folder.read(table, [&](io::CsvReader& rows) {
      const KeyColumns keys(rows);
      const std::size_t column = rows.column("parent");
      while (rows.next()) {
        const BlockKey key = keys.in(rows);
        if (const auto parent = rows.number<std::int64_t>(column); parent >= 0 && parent < key.id)
          parents[key] = {key.run, parent};
      }
    });
  }
  return parents;
}

// Each block's first crossing of each line, as design.csv takes them: a piece has crossed wherever
// its parent had.
void read_crossings(io::CsvReader& rows, const Parents& parents,
                    std::map<std::string, Samples>& lines) {
  const KeyColumns keys(rows);
  const std::size_t line = rows.column("line"), outcome = rows.column("outcome");
  std::array<std::size_t, kQuantities.size()> columns{};
  std::ranges::transform(kQuantities, columns.begin(),
                         [&](const char* name) { return rows.column(name); });
  std::set<std::pair<BlockKey, std::string>> met;
  const auto has_met = [&](BlockKey key, const std::string& name) {
    while (!met.contains({key, name})) {
      if (!parents.contains(key)) return false;
      key = parents.at(key);
    }
    return true;
  };
  while (rows.next()) {
    const BlockKey key = keys.in(rows);
    const std::string name = rows.name(line);
    if (!met.empty() && met.begin()->first.run != key.run) met.clear();
    if (rows.word(outcome, kOutcomes) == "adrift" || has_met(key, name)) continue;
    met.emplace(key, name);
    Samples& samples = lines[name];
    for (std::size_t k = 0; k < columns.size(); ++k) samples[k].push_back(rows.number(columns[k]));
  }
}

// Results of format 1 may be older than the column of lost blocks.
std::vector<std::string> with_lost(const Folder& folder, std::vector<std::string> columns) {
  if (folder.is_complete() && folder.summary()["blocks"].contains("lost"))
    columns.emplace_back("lost");
  return columns;
}

bool counts_blocks(const io::Case& input) {
  return input.has_blocks() || !(input.has_points() || input.has_grains());
}

Json rows_of(const Json& table, const std::string& line) {
  Json rows = Json::array();
  for (const Json& row : table) {
    if (row["line"] == line) rows.push_back(row);
  }
  return rows;
}

}  // namespace

Json line_numbers(const Folder& folder) {
  const io::Case& input = folder.input();
  Json lines = Json::array();
  const std::size_t count = input.fences.size() + input.observers.size();
  if (count == 0 || !counts_blocks(input)) return lines;
  constexpr std::size_t kDesignRows = 20;  // of each line: five quantities, four percentiles
  const Json shares =
      folder.rows("lines.csv",
                  with_lost(folder, {"line", "released", "reached", "reached_share", "reached_low",
                                     "reached_high", "held", "over", "broke"}),
                  1, count);
  const Json design = folder.rows(
      "design.csv", {"line", "quantity", "percentile", "value", "low", "high", "samples"}, 2,
      kDesignRows * count);
  const Parents parents = read_parents(folder);
  std::map<std::string, Samples> crossings;
  folder.read("crossings.csv", [&](io::CsvReader& rows) {
    read_crossings(rows, parents, crossings);
    for (const Json& row : design) {
      const std::string name = row["line"];
      const auto found = std::ssize(crossings[name][0]);
      if (row["quantity"] == "kinetic" && row["samples"] > found) {
        throw folder.mismatch("crossings.csv",
                              fmt::format("it has {} of the {} blocks at \"{}\"", found,
                                          row["samples"].get<double>(), name));
      }
    }
  });
  const auto add = [&](const std::string& name, const Json& fence) {
    const Samples& samples = crossings[name];
    Json line{{"name", name},
              {"fence", fence},
              {"samples", samples[0].size()},
              {"shares", rows_of(shares, name)},
              {"design", rows_of(design, name)}};
    for (std::size_t k = 0; k < samples.size(); ++k)
      line["histograms"][kQuantities[k]] = histogram(samples[k]);
    lines.push_back(line);
  };
  for (const io::FenceEntry& fence : input.fences)
    add(fence.name, {{"top_height", fence.height}, {"kinetic", fence.capacity}});
  for (const io::LineEntry& line : input.observers) add(line.name, nullptr);
  return lines;
}

Json table_numbers(const Folder& folder) {
  const io::Case& input = folder.input();
  Json tables = Json::object();
  if (folder.has("flows.csv")) {
    tables["flows"] =
        folder.rows("flows.csv",
                    {"name", "kind", "run", "arrival_time", "solid_mass", "water_mass", "volume",
                     "peak_discharge", "peak_volume", "peak_load"},
                    2, 1);
  }
  if (!input.zones.empty() && counts_blocks(input)) {
    tables["zones"] = folder.rows(
        "zones.csv",
        with_lost(folder, {"zone", "released", "arrived", "arrived_share", "arrived_low",
                           "arrived_high", "stayed", "stayed_share", "stayed_low", "stayed_high"}),
        1, input.zones.size());
  }
  if (!input.zones.empty() && input.is_fragmental()) {
    tables["zone_volumes"] = folder.rows("zone_volumes.csv",
                                         {"zone", "kind", "volume", "share", "share_least",
                                          "share_most", "blocks", "size_p50", "size_most"},
                                         2, 0);
  }
  if (folder.has("angles.csv"))
    tables["angles"] =
        folder.rows("angles.csv", {"angle", "blocks", "least", "p1", "p5", "p50"}, 1, 2);
  if (folder.has("envelopes.csv"))
    tables["envelopes"] = folder.rows("envelopes.csv", {"per_cent", "run_out", "area"}, 0, 0);
  return tables;
}

}  // namespace scree::report

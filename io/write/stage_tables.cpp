#include "scree/io/write/stage_tables.hpp"

#include <fmt/format.h>

#include <fstream>
#include <nlohmann/json.hpp>

#include "scree/solver/driver/simulation.hpp"

namespace scree::io {
namespace {

using Json = nlohmann::ordered_json;

// Only the numbers that `sum` has.
void add_numbers(Json& sum, const Json& more) {
  for (const auto& [key, value] : sum.items()) {
    if (!more.contains(key)) continue;
    if (value.is_object()) add_numbers(value, more[key]);
    if (!value.is_number() || !more[key].is_number()) continue;
    value = value.is_number_float()
                ? Json(value.get<double>() + more[key].get<double>())
                : Json(value.get<std::int64_t>() + more[key].get<std::int64_t>());
  }
}

}  // namespace

void StageRecord::measure(const landscape::LayerStacks& stacks) {
  const auto units = stacks.volumes();
  for (int s = 0; double* volume : {&bedrock, &weak, &rocks, &sand, &water})
    *volume = static_cast<double>(units[s++]) * stacks.grid().unit();
}

std::filesystem::path stage_folder(const Case& input, std::size_t index) {
  return std::filesystem::path("stages") / fmt::format("{}-{}", index, input.stages[index].title());
}

std::string volumes_csv(const Case& input, std::span<const StageRecord> records) {
  std::string text = "stage,name,do";
  StageRecord::each_volume(records.front(), [&](const char* name, double /*value*/) {
    text += fmt::format(",{}", name);
  });
  for (std::size_t n = 0; n < records.size(); ++n) {
    text += n == 0 ? "\n-1,start,start"
                   : fmt::format("\n{},{},{}", n - 1, input.stages[n - 1].title(),
                                 kActionNames[static_cast<int>(input.stages[n - 1].action)]);
    StageRecord::each_volume(
        records[n], [&](const char* /*name*/, double value) { text += fmt::format(",{}", value); });
  }
  return text + "\n";
}

std::string stages_summary(const Case& input, std::span<const StageRecord> records,
                           const landscape::LayerStacks& stacks, const StagesReport& report,
                           const std::filesystem::path& folder) {
  Json falls{{"time", 0.0},
             {"steps", 0},
             {"point_steps", 0},
             {"blocks", {{"released", 0}, {"stopped", 0}, {"exited", 0}, {"moving", 0}}},
             {"points", {{"initial", 0}, {"final", 0}, {"exited", 0}}}};
  Json stages = Json::array();
  double stepping = 0;
  for (std::size_t n = 0; n + 1 < records.size(); ++n) {
    const StageEntry& stage = input.stages[n];
    const StageRecord& record = records[n + 1];
    Json entry{{"name", stage.title()},
               {"do", kActionNames[static_cast<int>(stage.action)]},
               {"seconds", record.seconds}};
    stepping += record.seconds;
    if (stage.action == Action::kErode) {
      entry["iterations"] = stage.erosion.iterations, entry["particles"] = stage.erosion.particles;
      entry["hits"] = static_cast<std::int64_t>(record.hits);
      entry["batches"] = static_cast<std::int64_t>(record.batches);
    }
    if (stage.action == Action::kFall) {
      entry["folder"] = stage_folder(input, n).string();
      const Json own = Json::parse(std::ifstream(folder / stage_folder(input, n) / "summary.json"),
                                   nullptr, false);
      add_numbers(falls, own);
      if (own.contains("blocks")) entry["blocks"] = own["blocks"];
    }
    stages.push_back(entry);
  }
  const landscape::ColumnGrid& grid = stacks.grid();
  Json json{{"status", report.error      ? "failed"
                       : report.finished ? "completed"
                                         : "interrupted"},
            {"title", input.title},
            {"version", report.version},
            {"backend", backend_name()},
            {"ranks", report.ranks},
            {"threads", backend_threads()},
            {"seconds", {{"total", report.seconds}, {"stepping", stepping}}},
            {"memory", {{"peak_bytes", static_cast<std::int64_t>(report.peak_bytes)}}},
            {"land",
             {{"columns", grid.columns},
              {"rows", grid.rows},
              {"cell", grid.cell},
              {"tick", grid.tick},
              {"floor", grid.height(grid.floor)},
              {"layers", stacks.layer_count()},
              {"bytes", stacks.bytes()},
              {"rocks_placed", report.rocks_placed},
              {"placing_seconds", report.placing_seconds}}},
            {"stages", stages}};
  json.update(falls);
  if (report.error) json["error"] = *report.error;
  if (!report.script_failures.empty()) json["catalyst_failures"] = report.script_failures;
  return json.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace scree::io

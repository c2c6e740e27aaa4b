#include "scree/io/write/summary.hpp"

#include <algorithm>
#include <fstream>
#include <nlohmann/json.hpp>

namespace scree::io {
namespace {

using Json = nlohmann::ordered_json;

std::int64_t whole(double count) { return static_cast<std::int64_t>(count); }

Json cost_json(const Cost& cost) {
  const Traffic& traffic = cost.most_traffic;
  Json json{
      {"ranks", cost.ranks},
      {"threads", cost.threads},
      {"seconds", {{"total", cost.total_seconds}, {"stepping", cost.stepping_seconds}}},
      {"memory",
       {{"peak_bytes", whole(cost.peak_bytes)}, {"rank_peak_bytes", whole(cost.most_peak_bytes)}}},
      {"traffic",
       {{"steps", cost.steps},
        {"messages", whole(traffic.messages)},
        {"bytes", whole(traffic.bytes)},
        {"collectives", whole(traffic.collectives)},
        {"collective_bytes", whole(traffic.collective_bytes)},
        {"device_bytes", cost.device.bytes},
        {"fences", cost.device.fences},
        {"launches", cost.device.launches}}},
  };
  for (std::size_t phase = 0; phase < kPhaseNames.size(); ++phase) {
    const double mean = cost.mean_seconds[phase], most = cost.most_seconds[phase];
    json["phases"][std::string(kPhaseNames[phase])] = {
        {"mean", mean}, {"max", most}, {"imbalance", mean > 0 ? most / mean : 1}};
  }
  for (const Lap& lap : cost.laps) {
    json["laps"].push_back(
        {{"time", lap.time}, {"point_steps", lap.point_steps}, {"stepping", lap.stepping_seconds}});
  }
  return json;
}

RunTotals totals_of(const Simulation& simulation, std::span<const BlockRecord> blocks) {
  const auto count = [&](Fate fate) {
    return std::ranges::count_if(
        blocks, [&](const BlockRecord& block) { return block.counts() && block.fate == fate; });
  };
  return {1,
          simulation.steps(),
          simulation.point_steps(),
          simulation.time(),
          count(Fate::kStopped),
          count(Fate::kExited),
          count(Fate::kMoving),
          std::ranges::count_if(
              blocks, [](const BlockRecord& block) { return block.counts() && block.lost_at; })};
}

}  // namespace

std::string summary_json(const Simulation& simulation, const RunReport& report) {
  const RunTotals totals =
      report.several_runs ? report.totals : totals_of(simulation, report.blocks);
  const char* ending = report.finished ? "completed" : "interrupted";

  Json summary{
      {"format", 1},
      {"title", report.title},
      {"status", report.error ? "failed" : ending},
      {"runs", report.totals.runs},
      {"time", totals.longest},
      {"steps", totals.steps},
      {"point_steps", totals.point_steps},
      {"blocks",
       {{"released", totals.released()},
        {"stopped", totals.stopped},
        {"exited", totals.exited},
        {"moving", totals.moving},
        {"lost", totals.lost}}},
      // Format 1 has these in every run.
      {"points", {{"initial", 0}, {"added", 0}, {"final", 0}, {"exited", 0}, {"imbalance", 1.0}}},
      {"version", report.version},
      {"backend", backend_name()},
  };
  for (const SummaryItem& item : report.of_modules)
    std::visit([&](auto value) { summary[Json::json_pointer(item.path)] = value; }, item.value);
  if (report.stems > 0) {
    summary["stems"] = {{"standing", report.stems},
                        {"struck", report.totals.stems_struck},
                        {"broken", report.totals.stems_broken}};
  }
  if (report.error) summary["error"] = *report.error;
  if (report.restarted_at) summary["restarted_at"] = *report.restarted_at;
  if (!report.script_failures.empty()) summary["catalyst_failures"] = report.script_failures;
  summary.merge_patch(cost_json(report.cost));
  // A path in a message need not be UTF-8.
  return summary.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

bool tells_of_completion(const std::filesystem::path& summary) {
  const auto json = nlohmann::json::parse(std::ifstream(summary), nullptr, false);
  return json.contains("status") && json["status"] == "completed";
}

}  // namespace scree::io

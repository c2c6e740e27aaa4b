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
        {"collective_bytes", whole(traffic.collective_bytes)}}},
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

}  // namespace

std::string summary_json(const Simulation& simulation, const RunReport& report) {
  const std::vector<BlockRecord> blocks = simulation.blocks();
  const auto count = [&](Fate fate) {
    return std::ranges::count(blocks, fate, &BlockRecord::fate);
  };
  const PointLedger points = simulation.points();
  const char* ending = simulation.finished() ? "completed" : "interrupted";

  Json summary{
      {"format", 1},
      {"title", report.title},
      {"status", report.error ? "failed" : ending},
      {"time", simulation.time()},
      {"steps", simulation.steps()},
      {"point_steps", points.steps},
      {"blocks",
       {{"released", blocks.size()},
        {"stopped", count(Fate::kStopped)},
        {"exited", count(Fate::kExited)},
        {"moving", count(Fate::kMoving)}}},
      {"points",
       {{"initial", points.initial},
        {"final", points.present},
        {"exited", points.exited},
        {"imbalance", points.imbalance}}},
      {"version", report.version},
      {"backend", backend_name()},
  };
  if (report.error) summary["error"] = *report.error;
  if (report.restarted_at) summary["restarted_at"] = *report.restarted_at;
  if (!report.script_failures.empty()) summary["catalyst_failures"] = report.script_failures;
  summary.update(cost_json(report.cost));
  // A path in a message need not be UTF-8.
  return summary.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

bool tells_of_completion(const std::filesystem::path& summary) {
  const auto json = nlohmann::json::parse(std::ifstream(summary), nullptr, false);
  return json.contains("status") && json["status"] == "completed";
}

}  // namespace scree::io

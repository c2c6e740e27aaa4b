#include "scree/io/write/summary.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

namespace scree::io {

std::string summary_json(const Simulation& simulation, const RunReport& report) {
  using Json = nlohmann::ordered_json;
  const std::vector<BlockRecord> blocks = simulation.blocks();
  const auto count = [&](Fate fate) {
    return std::ranges::count(blocks, fate, &BlockRecord::fate);
  };
  const PointLedger points = simulation.points();

  Json summary{
      {"format", 1},
      {"title", report.title},
      {"status", report.error ? "failed" : "completed"},
      {"time", simulation.time()},
      {"steps", simulation.steps()},
      {"point_steps", points.steps},
      {"blocks",
       {{"released", blocks.size()},
        {"stopped", count(Fate::kStopped)},
        {"exited", count(Fate::kExited)},
        {"moving", count(Fate::kMoving)}}},
      {"points",
       {{"initial", points.initial}, {"final", points.present}, {"exited", points.exited}}},
      {"ranks", report.ranks},
      {"seconds", {{"total", report.total_seconds}, {"stepping", report.stepping_seconds}}},
      {"memory", {{"peak_bytes", static_cast<std::int64_t>(report.peak_bytes)}}},
      {"version", report.version},
      {"backend", backend_name()},
  };
  for (const Lap& lap : report.laps) {
    summary["laps"].push_back(
        {{"time", lap.time}, {"point_steps", lap.point_steps}, {"stepping", lap.stepping_seconds}});
  }
  if (report.error) summary["error"] = *report.error;
  // A path in a message need not be UTF-8.
  return summary.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

}  // namespace scree::io

#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "scree/solver/driver/simulation.hpp"

namespace scree::io {

// How far the run had come at some time.
struct Lap {
  double time = 0;
  std::int64_t point_steps = 0;
  double stepping_seconds = 0;

  static void serialize(auto& self, const auto& visit) {
    visit("time", self.time);
    visit("point_steps", self.point_steps);
    visit("stepping", self.stepping_seconds);
  }
};

struct Cost {
  int ranks = 1, threads = 1;
  // Of all the work that the results rest on, before a restart too.
  double total_seconds = 0, stepping_seconds = 0;
  std::vector<Lap> laps;
  // Since the start or the last restart.
  std::int64_t steps = 0;
  PhaseSeconds mean_seconds{}, most_seconds{};  // over the ranks
  Traffic most_traffic;
  DeviceTraffic device;  // of the busiest rank's steps, without the pressure solve
  double peak_bytes = 0, most_peak_bytes = 0;  // summed over the ranks, and of the largest
};

// The contents of summary.json that take collective calls to find, or lie outside the simulation.
struct RunReport {
  std::string title;
  std::string version;
  bool finished = false;
  RunTotals totals;
  bool several_runs = false;  // then the totals stand for the simulation's own
  std::int64_t stems = 0;
  std::optional<std::string> error;    // why the run failed
  std::optional<double> restarted_at;  // s
  std::vector<std::string> script_failures;
  Cost cost;
  std::vector<SummaryItem> of_modules;
  std::vector<BlockRecord> blocks;  // of the run that is shown
};

std::string summary_json(const Simulation& simulation, const RunReport& report);

bool tells_of_completion(const std::filesystem::path& summary);

}  // namespace scree::io

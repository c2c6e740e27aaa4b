#pragma once

#include <optional>
#include <string>

#include "scree/solver/simulation.hpp"

namespace scree::io {

// What summary.json tells that the simulation does not know.
// How far the run had come at some time.
struct Lap {
  double time;
  std::int64_t point_steps;
  double stepping_seconds;
};

struct RunReport {
  std::string title;
  std::string version;

  std::optional<std::string> error;  // why the run failed
  int ranks = 1;
  double total_seconds = 0, stepping_seconds = 0;
  double peak_bytes = 0;  // summed over the ranks
  std::vector<Lap> laps;
};

std::string summary_json(const Simulation& simulation, const RunReport& report);

}  // namespace scree::io

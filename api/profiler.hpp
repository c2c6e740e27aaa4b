// Keeps account of what a run costs.
#pragma once

#include "scree/api/console.hpp"
#include "scree/io/write/summary.hpp"
#include "scree/solver/core/schedule.hpp"

namespace scree::api {

class Profiler {
 public:
  // From the simulation's present state on. `clock` began with the job. The arguments outlive this.
  Profiler(const Simulation& simulation, double duration, const Stopwatch& clock,
           const Communicator& ranks);

  void count_step(double seconds);
  // What all the teams of an ensemble have needed so far, besides the shown run's steps.
  struct Teams {
    int ranks;
    double stepping_seconds, peak_bytes, most_peak_bytes;
  };
  void account(const Teams& teams) { teams_ = teams; }
  // Collective.
  io::Cost cost() const;

  void save(Snapshot& snapshot) const;
  void restore(const SavedState& saved);

 private:
  const Simulation& simulation_;
  const Stopwatch& clock_;
  const Communicator& ranks_;
  std::int64_t first_step_;
  Traffic traffic_before_, traffic_;  // before the first step, and after the latest
  double earlier_seconds_ = 0, stepping_seconds_ = 0;
  Teams teams_{};
  Schedule lap_schedule_;
  std::vector<io::Lap> laps_;
};

}  // namespace scree::api

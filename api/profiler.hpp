// Measures a run's wall time, memory and messages for summary.json.
#pragma once

#include "scree/api/console.hpp"
#include "scree/api/resources.hpp"
#include "scree/io/write/summary.hpp"
#include "scree/solver/core/schedule.hpp"

namespace scree::api {

class Profiler {
 public:
  // It measures from the simulation's present state on. The arguments outlive it.
  // Twelve laps show the pace over any half, third, quarter or sixth of the run.
  Profiler(const Simulation& simulation, double duration, const Stopwatch& clock,
           const Communicator& ranks)
      : simulation_(simulation),
        clock_(clock),
        ranks_(ranks),
        first_step_(simulation.steps()),
        traffic_before_(ranks.traffic()),
        traffic_(traffic_before_),
        lap_schedule_(duration / 12) {
    lap_schedule_.mark(simulation.time(), simulation.last_dt());
  }

  void count_step(double seconds) {
    stepping_seconds_ += seconds;
    traffic_ = ranks_.traffic();
    const double time = simulation_.time(), step = simulation_.last_dt();
    if (!lap_schedule_.due(time, step) && !simulation_.finished()) return;
    lap_schedule_.mark(time, step);
    laps_.push_back({time, simulation_.point_steps(), stepping_seconds_});
  }

  // The cost of all the teams of an ensemble so far, besides the shown run's steps.
  struct Teams {
    int ranks;
    double stepping_seconds, peak_bytes, most_peak_bytes;
  };
  void account(const Teams& teams) { teams_ = teams; }
  // Collective.
  io::Cost cost() const {
    const auto most = [&](double Traffic::* part) {
      return ranks_.max(traffic_.*part - traffic_before_.*part);
    };
    const PhaseSeconds& seconds = simulation_.timings().seconds();
    io::Cost cost{.ranks = max(ranks_.size(), teams_.ranks),
                  .threads = backend_threads(),
                  .total_seconds = earlier_seconds_ + clock_.seconds(),
                  .stepping_seconds = ranks_.max(stepping_seconds_ + teams_.stepping_seconds),
                  .laps = laps_,
                  .steps = simulation_.steps() - first_step_,
                  .mean_seconds = seconds,
                  .most_seconds = seconds,
                  .most_traffic = {most(&Traffic::messages), most(&Traffic::bytes),
                                   most(&Traffic::collectives), most(&Traffic::collective_bytes)},
                  .peak_bytes = max(ranks_.sum(peak_memory()), teams_.peak_bytes),
                  .most_peak_bytes = max(ranks_.max(peak_memory()), teams_.most_peak_bytes)};
    const DeviceTraffic device = simulation_.timings().step_traffic();
    for (const auto part :
         {&DeviceTraffic::bytes, &DeviceTraffic::fences, &DeviceTraffic::launches})
      cost.device.*part = std::llround(ranks_.max(static_cast<double>(device.*part)));
    ranks_.allreduce(cost.most_seconds, Reduction::kMax);
    ranks_.allreduce(cost.mean_seconds, Reduction::kSum);
    for (double& sum : cost.mean_seconds) sum /= ranks_.size();
    return cost;
  }

  void save(Snapshot& snapshot) const {
    snapshot.add("cost/total", 1, {earlier_seconds_ + clock_.seconds()});
    snapshot.add("cost/stepping", 1, {stepping_seconds_ + teams_.stepping_seconds});
    snapshot.add_all<io::Lap>("cost/laps", laps_);
  }

  void restore(const SavedState& saved) {
    earlier_seconds_ = saved.read_all("cost/total").at(0);
    stepping_seconds_ = saved.read_all("cost/stepping").at(0);
    laps_.resize(saved.rows("cost/laps/time"));
    saved.restore_all<io::Lap>("cost/laps", laps_);
  }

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

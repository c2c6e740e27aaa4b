// The runs of an ensemble, which write no frames and leave only their records.
#pragma once

#include "scree/solver/driver/ensemble/release_sampler.hpp"
#include "scree/solver/driver/ensemble/trajectory.hpp"
#include "scree/solver/driver/modules.hpp"
#include "scree/solver/driver/simulation.hpp"

namespace scree {

struct RunRecord {
  std::int64_t run = 0;
  double time = 0;
  std::int64_t steps = 0, point_steps = 0;
  std::vector<BlockRecord> blocks;
  std::vector<Event> events;  // by step, and then by block
  FlowRecord flow;
  std::vector<MeanLoad> loads;  // for each sample among the events; a lone block has none
};

// What all the runs of an ensemble share.
struct EnsembleContext {
  const Scene& scene;
  std::shared_ptr<const World> world;
  const ReleaseSampler& release_sampler;
  double sample_interval = 0;    // s between rows of a trajectory; 0 is none
  std::int64_t traced_runs = 0;  // the number of first runs that have trajectories

  // A run of one lone block costs too little for a kernel launch at each step, so several share
  // one.
  bool is_lone() const {
    return scene.blocks.size() == 1 && has_only_blocks(scene) && !is_crowd(scene.run, scene.blocks);
  }
  // How many runs a team should take at once.
  std::int64_t runs_per_range() const;
  bool is_traced(std::int64_t run) const { return sample_interval > 0 && run < traced_runs; }
};

// Both throw an Error that names the run.

// Makes several runs of a lone block in one kernel, each in a thread. If one fails, those before it
// are still added to `done`.
void run_alone(const EnsembleContext& context, std::int64_t first, std::int64_t count,
               const Warn& warn, std::vector<RunRecord>& done);

// Sees each state of a run from its start on, and is told which is the last.
using RunObserver = std::function<void(const Simulation&, bool is_last)>;

// This is collective, as is `give_up`, which is asked after each step and can cancel the run.
std::optional<RunRecord> run_scene(const EnsembleContext& context, std::int64_t run,
                                   const Communicator& ranks, const std::function<bool()>& give_up,
                                   const Warn& warn, const RunObserver& observe = {});

}  // namespace scree

// The kernel that steps islands.
#pragma once

#include "scree/solver/core/clock.hpp"
#include "scree/solver/core/schedule.hpp"
#include "scree/solver/dem/bodies/ground_motion.hpp"
#include "scree/solver/dem/ccd/workspace.hpp"

namespace scree::dem {

// The whole run of a block that is alone in it.
struct LoneRun {
  Clock clock;
  StepRequest request;
  bool stop_at_rest = true;
  bool is_traced = false;
  Schedule samples;
  std::int64_t steps = 0;
};

// Either one step for all, or the run of each island to its end.
struct StepTask {
  double time = 0, dt = 0;
  LoneRun* runs = nullptr;
  GroundMotionView ground;
};

// Each thread takes one island. One kernel serves both kinds of task, so that a run has the same
// bits however it is driven. Sets `failed` for each island that was too fast to be stepped.
void step_islands(const Space& space, const Workspace& work, const Array<Island>& islands,
                  const WorldView& world, const StepTask& task, const Array<int>& failed);

}  // namespace scree::dem

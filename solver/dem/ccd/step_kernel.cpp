#include "scree/solver/dem/ccd/step_kernel.hpp"

#include "scree/solver/dem/ccd/island_stepper.hpp"
#include "scree/solver/dem/ccd/shaking_step.hpp"
#include "scree/solver/dem/observers/exit.hpp"

namespace scree::dem {
namespace {

// Returns false if a block's motion is no longer finite.
SCREE_INLINE bool end_step(const Workspace& work, const Island& island, const WorldView& world,
                           double dt) {
  bool is_finite = true;
  work.for_members(island, [&](int i, const Block& block, const IslandBody&) {
    if (!block.is_fixed) is_finite = end_step(work.members[i], world, dt) && is_finite;
  });
  return is_finite;
}

SCREE_OUTLINED void sample(const Workspace& work, int i, const WorldView& world, double time) {
  const Block& block = work.members.blocks[i];
  if (block.exited) return;
  const Vec3 spin = block.spin();
  Event row = Observer(work.members[i], world, work.queue)
                  .event(EventKind::kSample, motion_state(block, spin, time));
  row.spin = spin;
  work.queue.push(row);
}

SCREE_INLINE bool is_over(const LoneRun& run, const Block& block, const GroundMotionView& ground) {
  return run.clock.finished() || block.is_gone() ||
         (run.stop_at_rest && has_rested(block.rest_time) &&
          !ground.lasts_beyond(run.clock.time()));
}

}  // namespace

void step_islands(const Space& space, const Workspace& work, const Array<Island>& islands,
                  const WorldView& world, const StepTask& task, const Array<int>& failed) {
  parallel_for_dynamic(
      space, "scree::dem::step_islands", static_cast<int>(islands.size()), KOKKOS_LAMBDA(int i) {
        const Island island = islands(i);
        LoneRun run = task.runs ? task.runs[i] : LoneRun{};
        const Warp warp;
        IslandStepper stepper(work, island, world);
        double dt = task.dt;
        bool is_live = true, succeeded = true;
        if (!task.runs)
          stepper.begin_step(task.time, dt, task.ground.apparent(world.gravity, task.time, dt));
        // One loop serves steps, substeps and impacts, so that no thread waits out another's.
        while (warp.any(is_live)) {
          if (is_live && task.runs && !stepper.is_mid_step()) {
            const double time = run.clock.time();
            is_live = !is_over(run, work.members.blocks[island.first_member], task.ground);
            if (run.is_traced && (!is_live || run.steps == 0 || run.samples.due(time, dt))) {
              run.samples.mark(time, dt);
              sample(work, island.first_member, world, time);
            }
            if (is_live) {
              dt = run.clock.advance(task.ground.lasts_beyond(time)
                                         ? request_under(task.ground, run.request, time)
                                         : run.request);
              ++run.steps;
              stepper.begin_step(time, dt, task.ground.apparent(world.gravity, time, dt));
            }
          }
          stepper.iterate(warp, is_live);
          if (!is_live || (stepper.is_mid_step() && !stepper.has_failed())) continue;
          succeeded = end_step(work, island, world, dt) && !stepper.has_failed();
          is_live = succeeded && task.runs;
        }
        if (task.runs) task.runs[i] = run;
        failed(i) = !succeeded;
      });
}

}  // namespace scree::dem

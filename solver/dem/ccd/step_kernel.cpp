#include "scree/solver/dem/ccd/step_kernel.hpp"

#include "scree/solver/dem/ccd/island_stepper.hpp"
#include "scree/solver/dem/observers/exit.hpp"

namespace scree::dem {
namespace {

// Returns false if a block's motion is no longer finite.
SCREE_INLINE bool end_step(const Workspace& work, const Island& island, const WorldView& around,
                           double dt) {
  bool is_finite = true;
  work.for_members(island, [&](int id, Block& block, const Body&) {
    is_finite = end_step(block, work.hull_of(id), around, dt) && is_finite;
  });
  return is_finite;
}

SCREE_OUTLINED void sample(const Workspace& work, int id, const WorldView& around, double time) {
  Block& block = work.blocks[id];
  if (block.exited) return;
  work.queue.note(Observer(id, block, work.hull_of(id), around, work.queue)
                      .event(EventKind::kSample, moment_of(block, block.spin(), time)));
}

SCREE_INLINE bool is_over(const LoneRun& run, const Block& block) {
  return run.clock.finished() || block.is_gone() || (run.stop_at_rest && has_rested(block.calm));
}

}  // namespace

void step_islands(const Space& space, const Workspace& work, const Array<Island>& islands,
                  const WorldView& around, const StepTask& task, const Array<int>& failed) {
  parallel_for_dynamic(
      space, "scree::dem::step_islands", static_cast<int>(islands.size()), KOKKOS_LAMBDA(int i) {
        const Island island = islands(i);
        const int id = work.members[island.first_member];
        LoneRun run = task.runs ? task.runs[i] : LoneRun{};
        const Warp warp;
        IslandStepper stepper(work, island, around);
        double dt = task.dt;
        bool is_live = true, followed = true;
        if (!task.runs) stepper.begin_step(task.time, dt);
        // One loop serves steps, substeps and impacts, so that no thread waits out another's.
        while (warp.any(is_live)) {
          if (is_live && task.runs && !stepper.is_mid_step()) {
            const double time = run.clock.time();
            is_live = !is_over(run, work.blocks[id]);
            if (run.is_traced && (!is_live || run.steps == 0 || run.samples.due(time, dt))) {
              run.samples.mark(time, dt);
              sample(work, id, around, time);
            }
            if (is_live) {
              dt = run.clock.advance(run.request);
              ++run.steps;
              stepper.begin_step(time, dt);
            }
          }
          stepper.iterate(warp, is_live);
          if (!is_live || (stepper.is_mid_step() && !stepper.is_lost())) continue;
          followed = end_step(work, island, around, dt) && !stepper.is_lost();
          is_live = followed && task.runs;
        }
        if (task.runs) task.runs[i] = run;
        failed(i) = !followed;
      });
}

}  // namespace scree::dem

#include "scree/solver/dem/blocks/stepping.hpp"

#include "scree/solver/dem/blocks/ending.hpp"
#include "scree/solver/dem/blocks/island.hpp"

namespace scree::rigid {
namespace {

// Returns false if a block's motion is no longer finite.
SCREE_INLINE bool end_step(const Workspace& work, const Island& island, const Surroundings& around,
                           double step) {
  bool is_finite = true;
  work.for_members(island, [&](int id, Block& block, const Body&) {
    is_finite = end_step(block, work.hull_of(id), around, step) && is_finite;
  });
  return is_finite;
}

SCREE_OUTLINED void sample(const Workspace& work, int id, const Surroundings& around, double time) {
  Block& block = work.blocks[id];
  if (block.exited) return;
  work.journal.note(Witness(id, block, work.hull_of(id), around, work.journal)
                        .event(EventKind::kSample, moment_of(block, block.spin(), time)));
}

SCREE_INLINE bool is_over(const LoneRun& run, const Block& block) {
  return run.clock.finished() || block.is_gone() || (run.stop_at_rest && has_rested(block.calm));
}

}  // namespace

void step_islands(const Space& space, const Workspace& work, const Array<Island>& islands,
                  const Surroundings& around, const Stint& stint, const Array<int>& failed) {
  for_each_uneven(
      space, "scree::rigid::step_islands", static_cast<int>(islands.size()), KOKKOS_LAMBDA(int i) {
        const Island island = islands(i);
        const int id = work.members[island.first_member];
        LoneRun run = stint.runs ? stint.runs[i] : LoneRun{};
        const Warp warp;
        IslandStepper stepper(work, island, around);
        double step = stint.step;
        bool is_live = true, followed = true;
        if (!stint.runs) stepper.begin_step(stint.time, step);
        // One loop serves steps, substeps and impacts, so that no thread waits out another's.
        while (warp.any(is_live)) {
          if (is_live && stint.runs && !stepper.is_mid_step()) {
            const double time = run.clock.time();
            is_live = !is_over(run, work.blocks[id]);
            if (run.is_traced && (!is_live || run.steps == 0 || run.samples.due(time, step))) {
              run.samples.mark(time, step);
              sample(work, id, around, time);
            }
            if (is_live) {
              step = run.clock.advance(run.request);
              ++run.steps;
              stepper.begin_step(time, step);
            }
          }
          stepper.iterate(warp, is_live);
          if (!is_live || (stepper.is_mid_step() && !stepper.is_lost())) continue;
          followed = end_step(work, island, around, step) && !stepper.is_lost();
          is_live = followed && stint.runs;
        }
        if (stint.runs) stint.runs[i] = run;
        failed(i) = !followed;
      });
}

}  // namespace scree::rigid

#include "scree/solver/driver/ensemble/runs.hpp"

#include <algorithm>

#include "scree/solver/core/text.hpp"
#include "scree/solver/dem/blocks/blocks.hpp"
#include "scree/solver/dem/ccd/step_kernel.hpp"

namespace scree {
namespace {

Error in_run(std::int64_t run, const Error& error) {
  return {error.failure(), text("in run ", run, ": ", error.what())};
}

std::vector<RunRecord> run_range(const EnsembleContext& context, std::int64_t first,
                                 std::int64_t count, const Warn& warn) {
  const Scene& scene = context.scene;
  std::vector<BlockRelease> releases;
  std::vector<dem::LoneRun> runs;
  for (std::int64_t run = first; run < first + count; ++run) {
    const std::span block(&releases.emplace_back(context.release_sampler.sample(run).front()), 1);
    runs.push_back({Clock(scene.run.duration), dem::step_request(scene, block),
                    scene.run.stop_at_rest, context.is_traced(run),
                    Schedule(context.sample_interval)});
  }
  const std::unique_ptr<Communicator> alone = single_rank();
  dem::Blocks blocks(scene, releases, *context.world, *alone, warn);
  blocks.run_alone(Space(), runs);
  blocks.conclude();

  const std::vector<BlockRecord> ends = blocks.records(0);
  std::vector<RunRecord> records;
  for (int n = 0; n < count; ++n) {
    records.push_back({first + n, runs[n].clock.time(), runs[n].steps, 0, {ends[n]}});
    records.back().blocks.front().id = 0;
  }
  for (Event& event : blocks.take_events())
    records[std::exchange(event.block, 0)].events.push_back(event);
  return records;
}

}  // namespace

std::int64_t EnsembleContext::runs_per_range() const {
  // Threads wait for the slowest run of a range, so each should get many.
  constexpr std::int64_t kAlone = 4, kPerThread = 32, kMost = 4096;
  if (!is_lone()) return 1;
  if (!kRunsOnHost) return max<std::int64_t>(resident_threads(), kAlone);
  return backend_threads() == 1 ? kAlone : min(kPerThread * backend_threads(), kMost);
}

void run_alone(const EnsembleContext& context, std::int64_t first, std::int64_t count,
               const Warn& warn, std::vector<RunRecord>& done) {
  try {
    std::ranges::move(run_range(context, first, count, warn), std::back_inserter(done));
  } catch (const Error& error) {
    if (count == 1) throw in_run(first, error);
    // The runs are repeated one at a time, to find the one that failed.
    for (std::int64_t run = first; run < first + count; ++run)
      run_alone(context, run, 1, warn, done);
  }
}

std::optional<RunRecord> run_scene(const EnsembleContext& context, std::int64_t run,
                                   const Communicator& ranks, const std::function<bool()>& give_up,
                                   const Warn& warn, const RunObserver& observe) {
  struct GivenUp : std::exception {};
  const auto poll = [&] {
    if (give_up()) throw GivenUp();
  };
  try {
    Simulation simulation(context.scene, context.world,
                          context.release_sampler.sample(run, warn, poll), ranks, warn, nullptr,
                          run);
    std::vector<Event> events;
    const auto take_events = [&] {
      std::ranges::copy(simulation.take_events(), std::back_inserter(events));
    };
    Schedule schedule(context.sample_interval);
    TrajectorySampler sampler(context.scene);
    std::vector<MeanLoad> loads;
    for (;; simulation.step()) {
      const double time = simulation.time(), step = simulation.last_dt();
      const bool over = simulation.finished();
      take_events();
      if (context.is_traced(run) && (over || schedule.due(time, step))) {
        schedule.mark(time, step);
        sampler.sample(time, simulation.blocks(), [&](const Event& sample, const MeanLoad& load) {
          events.push_back(sample), loads.push_back(load);
        });
      }
      if (over) break;
      if (observe) observe(simulation, false);
      poll();
    }
    simulation.conclude();
    take_events();
    if (observe) observe(simulation, true);
    return RunRecord{run,
                     simulation.time(),
                     simulation.steps(),
                     simulation.point_steps(),
                     simulation.blocks(),
                     std::move(events),
                     simulation.flow(),
                     std::move(loads)};
  } catch (const GivenUp&) {
    return std::nullopt;
  } catch (const Error& error) {
    throw in_run(run, error);
  }
}

}  // namespace scree

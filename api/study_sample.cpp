// Runs and measures one trial of a study, on one team of ranks.
#include "scree/api/memory_forecast.hpp"
#include "scree/api/workflows.hpp"
#include "scree/postproc/study/gauge.hpp"
#include "scree/postproc/study/plan.hpp"

namespace scree::api {
namespace {

// The time between samples of a block's path, unless the case sets output.trajectories.
constexpr double kPathInterval = 0.01;  // s

// Both return whether all the runs are done.

// The team steps each run together.
bool run_together(const EnsembleContext& context, std::int64_t runs, study::Gauge& gauge,
                  const Communicator& team, const std::function<bool()>& wants_stop,
                  const Warn& warn) {
  for (std::int64_t run = 0; run < runs; ++run) {
    const auto record = run_scene(
        context, run, team, [&] { return team.any(wants_stop()); }, warn,
        [&](const Simulation& simulation, bool is_last) { gauge.look(simulation, team, is_last); });
    if (!record) return false;
    if (team.rank() == 0) gauge.add(*record);
  }
  return true;
}

// Each rank takes a stretch of the runs, so the first to fail is the same for any team.
bool run_apart(const EnsembleContext& context, std::int64_t runs, study::Gauge& gauge,
               const Communicator& team, const std::function<bool()>& wants_stop,
               const Warn& warn) {
  const std::unique_ptr<Communicator> alone = single_rank();
  const std::int64_t end = runs * (team.rank() + 1) / team.size(), range = context.runs_per_range();
  std::int64_t next = runs * team.rank() / team.size();
  team.fail_together([&] {
    while (next < end && !wants_stop()) {
      std::vector<RunRecord> records;
      if (context.is_lone()) {
        run_alone(context, next, min(range, end - next), warn, records);
      } else if (auto record = run_scene(context, next, *alone, wants_stop, warn)) {
        records.push_back(std::move(*record));
      }
      for (const RunRecord& record : records) gauge.add(record);
      next += std::ssize(records);
    }
  });
  return !team.any(next < end);
}

std::optional<study::Finding> measure(const PreparedCase& prepared,
                                      std::span<const study::Measure> measures,
                                      const Communicator& team,
                                      const std::function<bool()>& wants_stop, const Warn& warn) {
  const io::Case& input = prepared.input;
  const Scene& scene = prepared.loaded.scene;
  study::Gauge gauge(measures, scene, *prepared.world);
  const EnsembleContext context{
      scene, prepared.world, *prepared.release_sampler,
      input.output.trajectories > 0 ? input.output.trajectories : kPathInterval,
      gauge.needs_paths() ? input.ensemble.runs : 0};
  const auto run = prepared.divides_a_run() ? run_together : run_apart;
  try {
    if (!run(context, input.ensemble.runs, gauge, team, wants_stop, prepared.named(warn)))
      return std::nullopt;
  } catch (const Error& error) {
    throw prepared.named(error);
  }
  return gauge.finding(team);
}

}  // namespace

std::optional<study::Finding> run_trial(const study::Plan& plan, const study::Trial& trial,
                                        const Communicator& team, int teams_on_node,
                                        const std::function<bool()>& wants_stop) {
  const Stopwatch clock;
  std::vector<std::string> settings = trial.settings;
  settings.emplace_back("maps.wanted=false");
  std::string warning;
  const Warn warn = [&](const std::string& message) {
    if (warning.empty()) warning = message;
  };
  std::optional<study::Finding> finding;
  try {
    const auto prepared = prepare_case(*plan.study.case_file, settings, warn, team);
    team.fail_together([&] {
      const int neighbours = teams_on_node * team.size_on_node();
      if (const auto shortage = memory_shortage(*prepared, neighbours, team.size()))
        throw bad_input(*shortage);
    });
    finding =
        measure(*prepared, plan.experiments[trial.experiment].measures, team, wants_stop, warn);
    if (!finding) return std::nullopt;
  } catch (const Error& error) {
    finding = {.error = error.what()};
  }
  const double speaker = team.min(warning.empty() ? team.size() - 1 : team.rank());
  finding->warning = team.broadcast(warning, static_cast<int>(speaker));
  finding->seconds = clock.seconds();
  return finding;
}

}  // namespace scree::api

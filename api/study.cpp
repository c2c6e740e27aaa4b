// Checks a study, runs its samples, and writes what they add up to.
#include <fmt/format.h>

#include <unordered_set>

#include "scree/api/memory_forecast.hpp"
#include "scree/api/stop_flag.hpp"
#include "scree/api/watchdog.hpp"
#include "scree/api/workflows.hpp"
#include "scree/postproc/study/folder.hpp"
#include "scree/postproc/study/gauge.hpp"
#include "scree/postproc/study/journal.hpp"
#include "scree/solver/core/task.hpp"

namespace scree::api {
namespace {

namespace fs = std::filesystem;

// Shares the trials out among teams of ranks, as they become free. Every method is collective.
class SampleScheduler {
 public:
  // Thrown on all the ranks. The journal has every trial that was done.
  struct Stopped {};

  // The context and the plan outlive it.
  SampleScheduler(const Context& context, const study::Plan& plan, const fs::path& journal)
      : plan_(plan),
        ranks_(context.ranks),
        prints_(context.prints()),
        team_(ranks_.team(static_cast<int>(plan.study.ranks_per_sample))),
        journal_(journal, ranks_),
        stop_(ranks_, [&context] { return context.wants_stop(); }) {}

  // Runs only what the journal lacks.
  std::vector<study::Sample> sample(const study::Design& points) {
    run(lacking(points));
    if (stop_.is_set()) throw Stopped();
    journal_.share();
    std::vector<study::Sample> samples;
    for (const study::Point& point : points) {
      samples.push_back({point, std::vector<study::Finding>(plan_.experiments.size())});
      for (const study::Trial& trial : plan_.trials_at(point))
        samples.back().findings[trial.experiment] = *journal_.find(trial);
    }
    return samples;
  }

  std::int64_t reused() const { return reused_; }

 private:
  // The trials that the journal lacks. Each comes once, since the paths of Morris's method and
  // listed values repeat.
  std::vector<study::Trial> lacking(const study::Design& points) {
    std::vector<study::Trial> trials;
    std::unordered_set<std::string> keys;
    for (const study::Point& point : points) {
      for (study::Trial& trial : plan_.trials_at(point)) {
        if (journal_.find(trial) != nullptr) {
          ++reused_;
        } else if (keys.insert(study::Journal::key_of(trial)).second) {
          trials.push_back(std::move(trial));
        }
      }
    }
    return trials;
  }

  void run(std::span<const study::Trial> trials) {
    SharedCounters counter(ranks_, 1);
    const std::int64_t count = std::ssize(trials);
    Progress progress(prints_, "sample", static_cast<double>(count), 0);
    std::optional<Error> failure;
    for (;;) {
      const bool draws = team_->rank() == 0 && !stop_.poll();
      const auto next = static_cast<std::int64_t>(
          team_->min(static_cast<double>(draws ? counter.add(0, 1) : count)));
      if (next >= count) break;
      if (next > 0) progress.update(static_cast<double>(next));
      const std::optional<study::Finding> finding = run_trial(trials[next]);
      try {
        if (finding && team_->rank() == 0) journal_.add(trials[next], *finding);
      } catch (const Error& error) {
        failure = error;
        stop_.set();
      }
    }
    stop_.barrier();
    ranks_.fail_together([&] {
      if (failure) throw Error(*failure);
    });
  }

  // Collective over the team, as are the next three. It writes no file. A case that is refused or
  // fails is a finding too, which is complete on the team's first rank. After a stop there is no
  // finding.
  std::optional<study::Finding> run_trial(const study::Trial& trial) {
    const MpiCommunicator& team = *team_;
    const Stopwatch clock;
    std::string warning;
    const Warn warn = [&](const std::string& message) {
      if (warning.empty()) warning = message;
    };
    std::optional<study::Finding> finding;
    try {
      finding = plan_.example.tests ? run_tests(trial, warn) : run_case(trial, warn);
      if (!finding) return std::nullopt;
    } catch (const Error& error) {
      finding = {.error = error.what()};
    }
    const double speaker = team.min(warning.empty() ? team.size() - 1 : team.rank());
    finding->warning = team.broadcast(warning, static_cast<int>(speaker));
    finding->seconds = clock.seconds();
    return finding;
  }

  study::Finding run_tests(const study::Trial& trial, const Warn& warn) const {
    const io::ElementCase input = io::read_element_case(*plan_.study.case_file, trial.settings);
    for (const std::string& doubt : io::doubts_about(input)) warn(doubt);
    std::vector<study::TestOutcome> outcomes;
    outcomes.reserve(input.tests.size());
    for (const io::TestEntry& entry : input.tests)
      outcomes.push_back({entry.test, input.run(outcomes.size())});
    study::Finding finding;
    for (const study::Measure& each : plan_.experiments[trial.experiment].measures)
      finding.values.push_back({each.quantity.of_tests(outcomes)});
    return finding;
  }

  std::optional<study::Finding> run_case(const study::Trial& trial, const Warn& warn) {
    const MpiCommunicator& team = *team_;
    std::vector<std::string> settings = trial.settings;
    const std::vector<study::Measure>& measures = plan_.experiments[trial.experiment].measures;
    const bool needs_map =
        std::ranges::any_of(measures, &study::Quantity::needs_map, &study::Measure::quantity);
    settings.push_back(fmt::format("maps.wanted={}", needs_map));
    const auto prepared = prepare_case(*plan_.study.case_file, settings, warn, team);
    const Scene& scene = prepared->loaded.scene;
    if (needs_map && (scene.watch.map.columns == 0 || (scene.domain && scene.domain->plane_strain)))
      refuse(prepared->input, "maps.cell",
             "is needed for the map of the flow, unless the terrain is a raster. In plane strain "
             "there is no map.");
    team.fail_together([&] {
      const int teams_on_node = max(ranks_.size_on_node() / team.size(), 1);
      if (const auto shortage =
              memory_shortage(*prepared, teams_on_node * team.size_on_node(), team.size()))
        throw bad_input(*shortage);
    });
    study::Gauge gauge(measures, scene, *prepared->world);
    if (!measure(*prepared, gauge, prepared->named(warn))) return std::nullopt;
    return gauge.finding(team);
  }

  // Shows the case's runs to the gauge, and returns whether all are done. Unless the team steps
  // each run together, each rank takes a stretch of them, so the first to fail is the same for any
  // team.
  bool measure(const PreparedCase& prepared, study::Gauge& gauge, const Warn& warn) try {
    // The time between samples of a block's path, unless the case sets output.trajectories.
    constexpr double kPathInterval = 0.01;  // s
    const std::int64_t runs = prepared.input.ensemble.runs;
    const double interval = prepared.input.output.trajectories;
    const EnsembleContext context{prepared.loaded.scene, prepared.world, *prepared.release_sampler,
                                  interval > 0 ? interval : kPathInterval,
                                  gauge.needs_paths() ? runs : 0};
    const bool together = prepared.divides_a_run() || gauge.needs_states();
    const std::unique_ptr<Communicator> alone = single_rank();
    const Communicator& sharing = together ? *team_ : *alone;
    const auto give_up = [&] { return sharing.any(stop_.poll()); };
    const RunObserver look = [&](const Simulation& simulation, bool is_last) {
      if (together) gauge.look(simulation, sharing, is_last);
    };
    std::int64_t next = together ? 0 : runs * team_->rank() / team_->size();
    const std::int64_t end = together ? runs : runs * (team_->rank() + 1) / team_->size();
    team_->fail_together([&] {
      while (next < end && !give_up()) {
        std::vector<RunRecord> records;
        if (context.is_lone() && !together) {
          run_alone(context, next, min(context.runs_per_range(), end - next), warn, records);
        } else if (auto record = run_scene(context, next, sharing, give_up, warn, look)) {
          records.push_back(std::move(*record));
        }
        next += std::ssize(records);
        if (sharing.rank() > 0) continue;
        for (const RunRecord& record : records) gauge.add(record);
      }
    });
    return !team_->any(next < end);
  } catch (const Error& error) {
    throw prepared.named(error);
  }

  const study::Plan& plan_;
  const MpiCommunicator& ranks_;
  bool prints_;
  std::unique_ptr<MpiCommunicator> team_;
  study::Journal journal_;
  StopFlag stop_;
  std::int64_t reused_ = 0;  // trials
};

void check_teams(const io::Study& input, int ranks) {
  if (ranks % input.ranks_per_sample == 0) return;
  refuse(input, "ranks_per_sample",
         fmt::format("is {}, which does not divide the {} ranks. Change one of them.",
                     input.ranks_per_sample, ranks));
}

study::Plan plan_of(const RunOptions& options, const Communicator& ranks, const Warn& warn) {
  study::Plan plan;
  ranks.fail_together([&] {
    const io::Study input = io::read_study(options.case_file, options.settings);
    check_teams(input, ranks.size());
    // The samples repeat the case's warnings.
    const auto rehearse = [&](std::span<const std::string> settings) {
      return prepare_case(*input.case_file, settings, ignore_warning, *single_rank())->loaded.place;
    };
    plan = study::make_plan(input, version(), rehearse, warn);
    study::check_columns(plan);
  });
  return plan;
}

std::string opening_message(const study::Plan& plan, int ranks) {
  const study::Search search = plan.search();
  const std::string samples = plan.study.is_fit() ? fmt::format("{} rounds of {}", search.rounds,
                                                                search.samples_in_a_round())
                                                  : std::to_string(plan.design.size());
  return fmt::format("Running {} on {}: {} samples of {}", plan.study.file.string(),
                     counted(ranks, "rank"), samples,
                     plan.example.tests ? counted(std::ssize(plan.example.tests->tests), "test")
                                        : counted(plan.example.run.ensemble.runs, "run"));
}

}  // namespace

int ranks_for_study(const RunOptions& options, int wanted) {
  const io::Study input = io::read_study(options.case_file, options.settings);
  study::check_values(input);
  const auto team = static_cast<int>(input.ranks_per_sample);
  const int ranks = wanted > 0 ? wanted : team * max(most_useful_ranks() / team, 1);
  check_teams(input, ranks);
  return ranks;
}

Status run_study(const Context& context) {
  const RunOptions& options = context.options;
  const MpiCommunicator& ranks = context.ranks;
  std::optional<Interruptible> scope(kStoppedBeforeWriting);
  const study::Plan plan = plan_of(options, ranks, context.warn);
  const fs::path path = results_folder(options, plan.study.short_name());
  std::optional<study::Folder> folder;
  on_first_rank(ranks, [&] {
    folder.emplace(path, plan, study::Folder::Leave{options.overwrite, options.restart});
    context.say(opening_message(plan, ranks.size()));
  });
  const std::string stop_message =
      fmt::format("Stopped, with the samples so far in {}. Add --restart to go on.", path.string());
  // Each sample is in the journal as soon as it is done.
  scope.emplace(stop_message);
  SampleScheduler sampler(context, plan, study::Folder::journal_in(path, plan));
  study::Outcome outcome;
  try {
    outcome = study::carry_out(plan, [&](const auto& points) { return sampler.sample(points); });
  } catch (const SampleScheduler::Stopped&) {
    scope.reset();
    context.say(stop_message);
    return Status::kStopped;
  }
  on_first_rank(ranks, [&] {
    const Task task("Summing up the samples");
    study::add_sensitivities(plan, outcome);
    folder->publish(outcome, {version(), ranks.size(), context.clock.seconds()});
    if (!outcome.failure) {
      for (const std::string& caution : study::cautions(plan, outcome)) context.warn(caution);
      for (const std::string& line : study::digest(plan, outcome)) context.say(line);
    }
    try_to_write_report(path, context.warn);
    if (outcome.failure)
      throw numerical_failure(plan.study.file.string() + ": " + outcome.failure->what());
    if (sampler.reused() > 0)
      context.say(fmt::format("Reused {} from before", counted(sampler.reused(), "sample")));
    context.say(fmt::format("Sampled the case {}, which took {:.1f} s. The results are in {}",
                            counted(std::ssize(outcome.samples), "time"), context.clock.seconds(),
                            path.string()));
  });
  return Status::kDone;
}

}  // namespace scree::api

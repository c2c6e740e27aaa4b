// scree study: checks a study, runs its samples, and writes what they add up to.
#include <fmt/core.h>

#include "scree/api/prepared_case.hpp"
#include "scree/api/report.hpp"
#include "scree/api/sample_scheduler.hpp"
#include "scree/api/watchdog.hpp"
#include "scree/app/commands.hpp"
#include "scree/app/start.hpp"
#include "scree/postproc/study/folder.hpp"
#include "scree/solver/core/task.hpp"

namespace scree::app {
namespace {

namespace fs = std::filesystem;

void check_teams(const io::Study& input, int ranks) {
  if (ranks % input.ranks_per_sample == 0) return;
  refuse(input, "ranks_per_sample",
         fmt::format("is {}, which does not divide the {} ranks. Change one of them.",
                     input.ranks_per_sample, ranks));
}

int ranks_for(const RunOptions& options, int wanted) {
  const io::Study input = io::read_study(options.case_file, options.settings);
  study::check_values(input);
  const auto team = static_cast<int>(input.ranks_per_sample);
  const int ranks = wanted > 0 ? wanted : team * max(api::most_useful_ranks() / team, 1);
  check_teams(input, ranks);
  return ranks;
}

study::Plan plan_of(const RunOptions& options, const Communicator& ranks, const Warn& warn) {
  study::Plan plan;
  ranks.fail_together([&] {
    const io::Study input = io::read_study(options.case_file, options.settings);
    check_teams(input, ranks.size());
    // The samples repeat the case's warnings.
    const auto rehearse = [&](std::span<const std::string> settings) {
      const Warn quiet = [](const std::string&) {};
      return api::prepare_case(*input.case_file, settings, quiet, *single_rank())->model.place;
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
  return fmt::format("Running {} on {}: {} samples of {}\n", plan.study.file.string(),
                     counted(ranks, "rank"), samples, counted(plan.example.ensemble.runs, "run"));
}

void tell(const study::Plan& plan, const study::Outcome& outcome, const fs::path& folder,
          const Warn& warn) {
  if (!outcome.failure) {
    for (const std::string& caution : study::cautions(plan, outcome)) warn(caution);
    for (const std::string& line : study::digest(plan, outcome)) api::print(line + "\n");
  }
  api::try_to_write_report(folder, warn);
}

Status carry_out(const RunOptions& options, const MpiCommunicator& ranks) {
  const api::Stopwatch clock;
  const bool prints = ranks.rank() == 0;
  const Warn warn = prints ? api::warning_printer() : [](const std::string&) {};
  std::optional<api::Interruptible> scope(api::kStoppedBeforeWriting);
  const study::Plan plan = plan_of(options, ranks, warn);
  const fs::path path =
      options.folder.empty() ? fs::path("results") / plan.study.short_name() : options.folder;
  std::optional<study::Folder> folder;
  on_first_rank(ranks, [&] {
    folder.emplace(path, plan, study::Folder::Leave{options.overwrite, options.restart});
    api::print(opening_message(plan, ranks.size()));
  });
  const std::string stop_message =
      fmt::format("Stopped, with the samples so far in {}. Add --restart to go on.", path.string());
  // Each sample is in the journal as soon as it is done.
  scope.emplace(stop_message);
  api::SampleScheduler sampler(plan, study::Folder::journal_in(path, plan), ranks, [&] {
    return (options.wall_limit > 0 && clock.seconds() >= options.wall_limit) ||
           options.stop_requested();
  });
  study::Outcome outcome;
  try {
    outcome = study::carry_out(plan, [&](const auto& points) { return sampler.sample(points); });
  } catch (const api::SampleScheduler::Stopped&) {
    scope.reset();
    if (prints) api::print(stop_message + "\n");
    return Status::kStopped;
  }
  on_first_rank(ranks, [&] {
    const Task task("Summing up the samples");
    study::add_sensitivities(plan, outcome);
    folder->publish(outcome, {version(), ranks.size(), clock.seconds()});
    tell(plan, outcome, path, warn);
    if (outcome.failure)
      throw numerical_failure(plan.study.file.string() + ": " + outcome.failure->what());
    if (sampler.reused() > 0)
      api::print(fmt::format("Reused {} from before\n", counted(sampler.reused(), "sample")));
    api::print(fmt::format("Sampled the case {}, which took {:.1f} s. The results are in {}\n",
                           counted(std::ssize(outcome.samples), "time"), clock.seconds(),
                           path.string()));
  });
  return Status::kDone;
}

}  // namespace

int run_study(const RunOptions& options, int ranks, const std::vector<std::string>& arguments) {
  const auto work = [](const Session& /*session*/, const RunOptions& started) -> RunOutcome {
    return {carry_out(started, MpiCommunicator(MPI_COMM_WORLD))};
  };
  return start({options, ranks, arguments}, [&] { return ranks_for(options, ranks); }, work);
}

}  // namespace scree::app

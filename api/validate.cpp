// Runs the validation cases, and compares them with their observations.
#include <fmt/format.h>

#include "scree/api/case_runner.hpp"
#include "scree/api/run_series.hpp"
#include "scree/api/workflows.hpp"
#include "scree/postproc/survey/folder.hpp"
#include "scree/postproc/survey/steps.hpp"
#include "scree/postproc/validate/folder.hpp"
#include "scree/solver/core/task.hpp"

namespace scree::api {
namespace {

namespace fs = std::filesystem;

// The exit status when a case misses its observations. The public Status has no name for it.
// NOLINTNEXTLINE(clang-analyzer-optin.core.EnumCastOutOfRange)
constexpr auto kMissed = static_cast<Status>(1);

std::vector<fs::path> folders_of(const ValidationChoice& choice) {
  return validate::find_cases(choice.names, data_file("cases/validation"));
}

// Its public functions are collective.
class Validator {
 public:
  Validator(const Context& context, const ValidationChoice& choice)
      : context_(context),
        options_(context.options),
        ranks_(context.ranks),
        is_full_(choice.is_full),
        series_{context} {
    const Interruptible preparing(kStoppedBeforeWriting);
    // Each run gives its own warnings.
    const auto rehearse = [&](const validate::Trial& trial) {
      return trial.input.is_staged
                 ? prepare_land(trial.input, ignore_warning, *single_rank()).land.site.place
                 : prepare_case(trial.input, ignore_warning, *single_rank())->loaded.place;
    };
    ranks_.fail_together([&] {
      for (const fs::path& folder : folders_of(choice))
        plans_.push_back(
            validate::make_plan(folder, {is_full_, options_.settings}, rehearse, context.warn));
    });
    const validate::Leave leave{options_.overwrite, options_.restart};
    on_first_rank(ranks_, [&] {
      series_.folder = options_.folder.empty() ? validate::default_folder(leave) : options_.folder;
      folder_.emplace(series_.folder, plans_, leave, version());
    });
    series_.folder = ranks_.broadcast(series_.folder.string(), 0);
  }

  Status run_all() {
    context_.say(fmt::format("Validating {} at the {} size on {}",
                             counted(std::ssize(plans_), "case"), is_full_ ? "full" : "quick",
                             counted(ranks_.size(), "rank")));
    for (const validate::Plan& plan : plans_) {
      validate::Outcome& outcome = outcomes_.emplace_back(plan);
      for (std::size_t trial = 0; trial < plan.trials.size(); ++trial) {
        if (run_trial(trial, outcome)) continue;
        context_.say(series_.stop_message());
        return Status::kStopped;
      }
    }
    series_.between_runs("Judging the results", [&] { conclude(); });
    return ranks_.any(ranks_.rank() == 0 && validate::any_misses(outcomes_)) ? kMissed
                                                                             : Status::kDone;
  }

 private:
  // Returns whether the trial came to an end. A numerical failure is an end too, since it is a
  // verdict on the solver.
  bool run_trial(std::size_t index, validate::Outcome& outcome) {
    const validate::Plan& plan = outcome.plan;
    const validate::Trial& trial = plan.trials[index];
    const fs::path name = fs::path(plan.name) / trial.name;
    const RunOutcome ended = series_.run(
        name,
        {.case_file = trial.case_file, .settings = trial.settings, .folder = name, .quiet = true},
        [&] { return folder_->sealed(plan, trial).begin(); },
        [&](const RunOptions& run) {
          return trial.survey ? survey_and_run(*trial.survey, run)
                              : outcome_of([&] { return run_case(context_.nested(run)); });
        });
    if (ended.status == Status::kStopped) return false;
    if (ended.status == Status::kNumericalFailure) {
      outcome.take_failure(index, ended.error);
      return true;
    }
    if (ended.status != Status::kDone) throw Error(static_cast<Failure>(ended.status), ended.error);
    series_.between_runs("Measuring the run", [&] {
      folder_->sealed(plan, trial).end();
      outcome.take(index, series_.folder / (trial.survey ? name / "run" : name));
    });
    return true;
  }

  // The run goes into a folder within the survey's.
  RunOutcome survey_and_run(const io::Survey& input, RunOptions run) const {
    const fs::path folder = run.folder;
    const survey::Workers workers{usable_cores(), context_.warn};
    series_.between_runs("Surveying", [&] {
      survey::carry_out(survey::Step::kCase, input, folder, run.overwrite, workers);
    });
    run.case_file = folder / "case.toml", run.folder = folder / "run";
    RunOutcome ended = outcome_of([&] { return run_case(context_.nested(run)); });
    if (ended.status != Status::kDone) return ended;
    series_.between_runs("Comparing", [&] {
      compare_with_run(folder, run.folder, workers);
      try_to_write_report(folder, workers.warn);
    });
    return ended;
  }

  void conclude() {
    for (validate::Outcome& outcome : outcomes_) {
      outcome.judge();
      if (context_.prints()) print(validate::screen_table(outcome));
    }
    folder_->publish(outcomes_, {version(), is_full_, options_.settings, ranks_.size(),
                                 context_.clock.seconds()});
    try_to_write_report(series_.folder, context_.warn);
    context_.say(fmt::format("\nIn all, {}. That took {:.0f} s. The results are in {}",
                             validate::tally(outcomes_), context_.clock.seconds(),
                             series_.folder.string()));
  }

  const Context& context_;
  const RunOptions& options_;
  const MpiCommunicator& ranks_;
  bool is_full_;
  RunSeries series_;
  std::vector<validate::Plan> plans_;
  std::vector<validate::Outcome> outcomes_;  // filled on the first rank
  std::optional<validate::Folder> folder_;   // on the first rank
};

}  // namespace

Status run_validation(const ValidationChoice& choice, const Context& context) {
  return Validator(context, choice).run_all();
}

int ranks_for_validation(const ValidationChoice& choice, int wanted) {
  // The cases are small, and gain nothing from more.
  constexpr int kMost = 8;
  folders_of(choice);
  return wanted > 0 ? wanted : min(most_useful_ranks(), kMost);
}

void compare_with_run(const fs::path& folder, const fs::path& results,
                      const survey::Workers& workers) {
  const Task task("Comparing");
  const survey::ComparisonFiles files(folder);
  survey::compare(folder, results, workers);
}

}  // namespace scree::api

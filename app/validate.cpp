// scree validate: runs the validation cases, and holds them against their observations.
#include <fmt/core.h>

#include "scree/api/console.hpp"
#include "scree/api/data_files.hpp"
#include "scree/api/prepared_case.hpp"
#include "scree/api/prepared_land.hpp"
#include "scree/api/report.hpp"
#include "scree/api/resources.hpp"
#include "scree/api/watchdog.hpp"
#include "scree/app/commands.hpp"
#include "scree/app/start.hpp"
#include "scree/app/survey.hpp"
#include "scree/postproc/survey/steps.hpp"
#include "scree/postproc/validate/folder.hpp"
#include "scree/solver/core/task.hpp"
#include "scree/solver/parallel/mpi_communicator.hpp"

namespace scree::app {
namespace {

namespace fs = std::filesystem;
using Start = validate::Folder::Start;

// No run ends so, and the public Status has no name for it.
// NOLINTNEXTLINE(clang-analyzer-optin.core.EnumCastOutOfRange)
constexpr auto kMissed = static_cast<Status>(1);

std::vector<fs::path> folders_of(const ValidationChoice& choice) {
  return validate::find_cases(choice.names, api::data_file("cases/validation"));
}

// Its public functions are collective.
class Validator {
 public:
  Validator(const Session& session, const RunOptions& options, const ValidationChoice& choice)
      : session_(session), options_(options), is_full_(choice.is_full) {
    const api::Interruptible preparing(api::kStoppedBeforeWriting);
    const Warn quiet = [](const std::string&) {};
    const Warn warn = prints() ? api::warning_printer() : quiet;
    // Each run gives its own warnings.
    const auto rehearse = [&](const validate::Trial& trial) {
      return trial.input.is_staged
                 ? api::prepare_land(trial.input, quiet, *single_rank()).land.site.place
                 : api::prepare_case(trial.input, quiet, *single_rank())->model.place;
    };
    ranks_.fail_together([&] {
      for (const fs::path& folder : folders_of(choice))
        plans_.push_back(validate::make_plan(folder, {is_full_, options.settings}, rehearse, warn));
    });
    const validate::Leave leave{options.overwrite, options.restart};
    on_first_rank(ranks_, [&] {
      path_ = options.folder.empty() ? validate::default_folder(leave) : options.folder;
      folder_.emplace(path_, plans_, leave, version());
    });
    path_ = ranks_.broadcast(path_.string(), 0);
  }

  Status carry_out() {
    say(fmt::format("Validating {} at the {} size on {}\n", counted(std::ssize(plans_), "case"),
                    is_full_ ? "full" : "quick", counted(ranks_.size(), "rank")));
    for (const validate::Plan& plan : plans_) {
      validate::Outcome& outcome = outcomes_.emplace_back(plan);
      for (std::size_t trial = 0; trial < plan.trials.size(); ++trial) {
        if (run_trial(trial, outcome)) continue;
        say(stop_message() + "\n");
        return Status::kStopped;
      }
    }
    between_runs("Judging the results", [&] { conclude(); });
    return ranks_.any(prints() && validate::any_misses(outcomes_)) ? kMissed : Status::kDone;
  }

 private:
  bool prints() const { return ranks_.rank() == 0; }
  void say(const std::string& text) const {
    if (prints()) api::print(text);
  }
  std::string stop_message() const {
    return fmt::format("Stopped, with the runs so far in {}. Add --restart to go on.",
                       path_.string());
  }
  // Work for the first rank, which a restart would do again.
  void between_runs(const char* name, const std::function<void()>& work) const {
    const api::Interruptible scope(stop_message());
    const Task task(name);
    on_first_rank(ranks_, work);
  }
  double seconds_left() const {
    return options_.wall_limit > 0 ? options_.wall_limit - clock_.seconds() : kInfinity;
  }

  // Returns whether it came to an end. A numerical failure is one, and a verdict on the solver.
  bool run_trial(std::size_t index, validate::Outcome& outcome) {
    const validate::Plan& plan = outcome.plan;
    const validate::Trial& trial = plan.trials[index];
    RunOptions run{.case_file = trial.case_file,
                   .settings = trial.settings,
                   .folder = path_ / plan.name / trial.name,
                   .overwrite = options_.overwrite || options_.restart,
                   .stop_requested = options_.stop_requested,
                   .quiet = true};
    Start start = Start::kAnew;
    on_first_rank(ranks_, [&] { start = folder_->begin(plan, trial); });
    run.restart = ranks_.any(start == Start::kGoOn);
    RunOutcome ended;
    if (ranks_.any(start == Start::kDone)) {
      say(fmt::format("Reusing {}/{}\n", plan.name, trial.name));
    } else {
      if (ranks_.any(seconds_left() <= 0 || options_.stop_requested())) return false;
      if (options_.wall_limit > 0) run.wall_limit = max(seconds_left(), 1e-9);
      say(fmt::format("Running {}/{}\n", plan.name, trial.name));
      ended = trial.survey ? survey_and_run(*trial.survey, run) : session_.run(run);
    }
    if (ended.status == Status::kStopped) return false;
    if (ended.status == Status::kNumericalFailure) {
      outcome.take_failure(index, ended.error);
      return true;
    }
    if (ended.status != Status::kDone) throw Error(static_cast<Failure>(ended.status), ended.error);
    between_runs("Measuring the run", [&] {
      folder_->end(plan, trial);
      outcome.take(index, run.folder);
    });
    return true;
  }

  // The run goes into a folder within the survey's.
  RunOutcome survey_and_run(const io::Survey& input, RunOptions& run) const {
    const fs::path folder = run.folder;
    const survey::Workers workers{api::usable_cores(), api::warning_printer()};
    between_runs("Surveying", [&] {
      survey::carry_out(survey::Step::kCase, input, folder, run.overwrite, workers);
    });
    run.case_file = folder / "case.toml", run.folder = folder / "run";
    RunOutcome ended = session_.run(run);
    if (ended.status != Status::kDone) return ended;
    between_runs("Comparing", [&] {
      compare_with_run(folder, run.folder, workers);
      api::try_to_write_report(folder, workers.warn);
    });
    return ended;
  }

  void conclude() {
    for (validate::Outcome& outcome : outcomes_) {
      outcome.judge();
      api::print(validate::screen_table(outcome));
    }
    folder_->publish(outcomes_,
                     {version(), is_full_, options_.settings, ranks_.size(), clock_.seconds()});
    api::try_to_write_report(path_, api::warning_printer());
    api::print(fmt::format("\nIn all, {}. That took {:.0f} s. The results are in {}\n",
                           validate::tally(outcomes_), clock_.seconds(), path_.string()));
  }

  const api::Stopwatch clock_;
  const Session& session_;
  const RunOptions& options_;
  const MpiCommunicator ranks_{MPI_COMM_WORLD};
  bool is_full_;
  std::vector<validate::Plan> plans_;
  std::vector<validate::Outcome> outcomes_;  // filled on the first rank
  fs::path path_;
  std::optional<validate::Folder> folder_;  // on the first rank
};

}  // namespace

int run_validation(const ValidationChoice& choice, const RunOptions& options, int ranks,
                   const std::vector<std::string>& arguments) {
  const auto choose_ranks = [&] {
    // The cases are small, and gain nothing from more.
    constexpr int kMost = 8;
    folders_of(choice);
    return ranks > 0 ? ranks : min(api::most_useful_ranks(), kMost);
  };
  return start({options, ranks, arguments}, choose_ranks,
               [&](const Session& session, const RunOptions& started) -> RunOutcome {
                 return {Validator(session, started, choice).carry_out()};
               });
}

}  // namespace scree::app

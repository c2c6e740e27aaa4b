#include "scree/api/case_runner.hpp"

#include <fmt/core.h>

#include <functional>

#include "scree/api/launch.hpp"
#include "scree/api/memory_forecast.hpp"
#include "scree/api/resources.hpp"
#include "scree/io/checkpoint/inputs.hpp"
#include "scree/postproc/hazard/results.hpp"

namespace scree::api {

bool must_stop(const RunOptions& options, double seconds) {
  const bool late = options.wall_limit > 0 && seconds >= options.wall_limit;
  return late || (options.stop_requested && options.stop_requested());
}

CaseRunner::CaseRunner(const RunOptions& options, io::Case input, const MpiCommunicator& ranks,
                       io::Catalyst* shared_catalyst)
    : options_(options),
      ranks_(ranks),
      warn_(ranks.rank() == 0 ? warning_printer() : [](const std::string&) {}),
      case_(prepare_case(with_room_for_blocks(std::move(input), ranks), warn_, ranks,
                         std::bind_front(&CaseRunner::inspect_folder, this))),
      ledger_(case_->model.scene, *case_->world) {
  const int team_size = choose_team_size(*case_, ranks, warn_);
  if (case_->input.ensemble.runs > 1) team_ = ranks.team(team_size);
  on_first_team([&] {
    recorded_.emplace(options, *case_, *folder_, inputs_, team(), ledger_, clock_, warn_,
                      shared_catalyst);
  });
  preparing_.reset();
}

const SavedState* CaseRunner::inspect_folder(const io::Case& input, const io::Model& model) {
  const io::CheckpointFile* restart_checkpoint =
      folder_.emplace(options_, input, model.map.columns > 0, ranks_, warn_).restart_checkpoint();
  on_first_rank(ranks_, [&] {
    const io::PhysicalInputs inputs(input);
    if (restart_checkpoint)
      inputs.require_same(restart_checkpoint->inputs(), restart_checkpoint->path());
    inputs_ = inputs.text();
  });
  return restart_checkpoint;
}

void CaseRunner::on_first_team(const std::function<void()>& work) const {
  ranks_.fail_together([&] {
    if (ranks_.rank() < team().size()) work();
  });
}

bool CaseRunner::wants_stop(double step_seconds) const {
  // One more step, the checkpoint and the last results, which are less than a checkpoint.
  const double saving = max(saving_seconds_, recorded_ ? recorded_->checkpoint_seconds() : 0);
  return must_stop(options_, clock_.seconds() + step_seconds + 2 * saving);
}

Status CaseRunner::execute() {
  bool finished = false;
  try {
    folder_->open();
    on_first_team([&] { recorded_->open(ranks_.size()); });
    folder_->close_checkpoint();
    finished = team_ ? run_ensemble()
                     : recorded_->show([&](double step) { return ranks_.any(wants_stop(step)); });
    std::optional<Interruptible> closing;
    if (has_saved_all_)
      closing.emplace(
          "Stopped with every run in a checkpoint. Add --restart to write the results.");
    on_first_team([&] { recorded_->close(finished); });
  } catch (const Error& error) {
    throw Error(
        error.failure(),
        error.what() + ranks_.broadcast(recorded_ ? recorded_->earlier_results_note() : "", 0));
  }
  if (ranks_.rank() == 0) report(finished);
  return finished ? Status::kDone : Status::kStopped;
}

// Returns whether all the runs are done.
bool CaseRunner::run_ensemble() {
  const io::Case& input = case_->input;
  const auto next = static_cast<std::int64_t>(
      ranks_.max(recorded_ ? static_cast<double>(recorded_->next_run()) : 0));
  std::optional<Progress> progress;
  const auto show_progress = [&](std::int64_t begun) {
    if (ranks_.rank() > 0 || options_.quiet) return;
    if (!progress)
      progress.emplace(Progress::Runs{input.ensemble.runs, begun}, output_is_terminal());
    progress->update(static_cast<double>(begun), begun);
  };
  EnsembleScheduler ensemble(*case_, ranks_, team(), ledger_, next,
                             {[this] { return wants_stop(0); }, show_progress});
  const Stopwatch stepping;
  double other_seconds = 0;
  bool is_shown = false;
  std::function<bool()> show = [&] {
    const Stopwatch showing;
    is_shown =
        recorded_->show([&](double /*step*/) { return team().any(ensemble.is_stop_requested()); });
    other_seconds += showing.seconds();
    return is_shown;
  };
  const auto account = [&] {
    const double peak = ranks_.sum(peak_memory()), most = ranks_.max(peak_memory());
    if (recorded_)
      recorded_->account({ranks_.size(), stepping.seconds() - other_seconds, peak, most});
  };

  for (Stopwatch since_saving;;) {
    ensemble.run_round(std::exchange(show, nullptr));
    const Stopwatch writing;
    // Unfinished, the shown run has saved itself, and nothing else counts.
    if (!ranks_.any(is_shown)) {
      if (const auto& failure = ensemble.failure()) throw Error(*failure);
      return false;
    }
    ensemble.gather_rows([&](const io::TableRows& rows) { recorded_->append(rows); });
    const bool is_done = ensemble.next() >= input.ensemble.runs;
    const bool ends = is_done || ensemble.is_stopped() || ensemble.failure();
    const double interval = input.checkpoint.wall_time;
    const bool is_due = ranks_.any(interval > 0 && since_saving.seconds() >= interval);
    if (ends || is_due) {
      progress.reset();
      account();
      ensemble.merge_ledgers();
      const bool saves =
          !is_done || interval > 0 || ranks_.any(recorded_ && recorded_->is_restart());
      if (saves) save();
      has_saved_all_ = saves && is_done;
      since_saving = {};
    }
    other_seconds += writing.seconds();
    if (!ends) continue;
    ensemble.repeat_warnings(case_->named(warn_));
    if (const auto& failure = ensemble.failure()) on_first_team([&] { recorded_->fail(*failure); });
    return is_done;
  }
}

void CaseRunner::save() {
  const Stopwatch saving;
  on_first_team([&] { recorded_->write_checkpoint(); });
  saving_seconds_ = saving.seconds();
}

void CaseRunner::report(bool finished) const {
  const RunTotals& totals = ledger_.sums().totals;
  if (finished && team_ && totals.moving > 0) {
    warn_(case_->named(fmt::format(
        "{} of {} blocks were still moving at the end, so the results miss the rest of their way. "
        "Lengthen run.duration",
        totals.moving, totals.released())));
  }
  if (finished && team_ && totals.lost > 0) warn_(case_->named(hazard::loss_warning(ledger_)));
  if (options_.quiet) return;
  if (finished && team_) {
    print(fmt::format("Of {} blocks, {} have stopped and {} have left the terrain\n",
                      totals.released(), totals.stopped, totals.exited));
  }
  if (finished) {
    for (const std::string& line : hazard::digest(ledger_)) print(line + "\n");
  }
  print(recorded_->closing_message(finished) + "\n");
}

}  // namespace scree::api

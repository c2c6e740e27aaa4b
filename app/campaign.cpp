#include "scree/app/campaign.hpp"

#include <fmt/core.h>

#include <functional>

#include "scree/app/launch.hpp"
#include "scree/app/machine.hpp"
#include "scree/app/memory.hpp"
#include "scree/io/checkpoint/inputs.hpp"
#include "scree/postproc/hazard/results.hpp"

namespace scree::app {

bool must_stop(const RunOptions& options, double seconds) {
  const bool late = options.wall_limit > 0 && seconds >= options.wall_limit;
  return late || (options.stop_requested && options.stop_requested());
}

Campaign::Campaign(const RunOptions& options, io::Case input, const MpiRanks& ranks,
                   io::Catalyst* lent)
    : options_(options),
      ranks_(ranks),
      warn_(ranks.rank() == 0 ? warning_printer() : [](const std::string&) {}),
      case_(prepare_case(with_room_for_blocks(std::move(input), ranks), warn_, ranks,
                         std::bind_front(&Campaign::inspect_folder, this))),
      ledger_(case_->model.scene, *case_->world) {
  const int team_size = choose_team_size(*case_, ranks, warn_);
  if (case_->input.ensemble.runs > 1) team_ = ranks.team(team_size);
  lead([&] {
    job_.emplace(options, *case_, *folder_, inputs_, team(), ledger_, clock_, warn_, lent);
  });
  preparing_.reset();
}

const Saved* Campaign::inspect_folder(const io::Case& input, const io::Model& model) {
  const io::CheckpointFile* origin =
      folder_.emplace(options_, input, model.map.columns > 0, ranks_, warn_).origin();
  on_first_rank(ranks_, [&] {
    const io::PhysicalInputs inputs(input);
    if (origin) inputs.require_same(origin->inputs(), origin->path());
    inputs_ = inputs.text();
  });
  return origin;
}

void Campaign::lead(const std::function<void()>& work) const {
  ranks_.agree([&] {
    if (ranks_.rank() < team().size()) work();
  });
}

bool Campaign::wants_stop(double step_seconds) const {
  // One more step, the checkpoint and the last results, which are less than a checkpoint.
  const double saving = max(saving_seconds_, job_ ? job_->checkpoint_seconds() : 0);
  return must_stop(options_, clock_.seconds() + step_seconds + 2 * saving);
}

Status Campaign::carry_out() {
  bool finished = false;
  try {
    folder_->open();
    lead([&] { job_->open(ranks_.size()); });
    folder_->close_origin();
    finished = team_ ? run_ensemble()
                     : job_->show([&](double step) { return ranks_.any(wants_stop(step)); });
    std::optional<NothingToSave> closing;
    if (has_saved_all_)
      closing.emplace(
          "Stopped with every run in a checkpoint. Add --restart to write the results.");
    lead([&] { job_->close(finished); });
  } catch (const Error& error) {
    throw Error(error.failure(),
                error.what() + ranks_.broadcast(job_ ? job_->earlier_results_note() : "", 0));
  }
  if (ranks_.rank() == 0) report(finished);
  return finished ? Status::kDone : Status::kStopped;
}

// Returns whether all the runs are done.
bool Campaign::run_ensemble() {
  const io::Case& input = case_->input;
  const auto next =
      static_cast<std::int64_t>(ranks_.max(job_ ? static_cast<double>(job_->next_run()) : 0));
  std::optional<Progress> progress;
  const auto show_progress = [&](std::int64_t begun) {
    if (ranks_.rank() > 0 || options_.quiet) return;
    if (!progress)
      progress.emplace(Progress::Runs{input.ensemble.runs, begun}, output_is_terminal());
    progress->update(static_cast<double>(begun), begun);
  };
  Ensemble ensemble(*case_, ranks_, team(), ledger_, next,
                    {[this] { return wants_stop(0); }, show_progress});
  const Stopwatch stepping;
  double other_seconds = 0;
  bool is_shown = false;
  std::function<bool()> show = [&] {
    const Stopwatch showing;
    is_shown = job_->show([&](double /*step*/) { return team().any(ensemble.hears_stop()); });
    other_seconds += showing.seconds();
    return is_shown;
  };
  const auto account = [&] {
    const double peak = ranks_.sum(peak_memory()), most = ranks_.max(peak_memory());
    if (job_) job_->account({ranks_.size(), stepping.seconds() - other_seconds, peak, most});
  };

  for (Stopwatch since_saving;;) {
    ensemble.work_a_round(std::exchange(show, nullptr));
    const Stopwatch writing;
    // Unfinished, the shown run has saved itself, and nothing else counts.
    if (!ranks_.any(is_shown)) {
      if (const auto& failure = ensemble.failure()) throw Error(*failure);
      return false;
    }
    ensemble.hand_in_rows([&](const io::TableRows& rows) { job_->append(rows); });
    const bool is_done = ensemble.next() >= input.ensemble.runs;
    const bool ends = is_done || ensemble.is_stopped() || ensemble.failure();
    const double interval = input.checkpoint.wall_time;
    const bool is_due = ranks_.any(interval > 0 && since_saving.seconds() >= interval);
    if (ends || is_due) {
      progress.reset();
      account();
      ensemble.merge_ledgers();
      const bool saves = !is_done || interval > 0 || ranks_.any(job_ && job_->is_restart());
      if (saves) save();
      has_saved_all_ = saves && is_done;
      since_saving = {};
    }
    other_seconds += writing.seconds();
    if (!ends) continue;
    ensemble.repeat_warnings(case_->named(warn_));
    if (const auto& failure = ensemble.failure()) lead([&] { job_->fail(*failure); });
    return is_done;
  }
}

void Campaign::save() {
  const Stopwatch saving;
  lead([&] { job_->write_checkpoint(); });
  saving_seconds_ = saving.seconds();
}

void Campaign::report(bool finished) const {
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
  print(job_->last_words(finished) + "\n");
}

}  // namespace scree::app

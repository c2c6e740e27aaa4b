#include "scree/api/recorded_run.hpp"

#include <fmt/format.h>

#include "scree/api/launch.hpp"
#include "scree/io/write/features.hpp"
#include "scree/io/write/result_folder.hpp"
#include "scree/postproc/hazard/cover_change.hpp"
#include "scree/postproc/hazard/results.hpp"
#include "scree/solver/core/task.hpp"

namespace scree::api {
namespace {

namespace fs = std::filesystem;

constexpr const char* kLedgerTable = "hazard/ledger";

bool is_mesh(const TerrainPiece& piece) { return piece.heights.empty(); }

}  // namespace

RecordedRun::RecordedRun(const RunOptions& options, const PreparedCase& prepared,
                         const RunFolder& folder, std::string inputs, const MpiCommunicator& ranks,
                         hazard::Ledger& ledger, const Stopwatch& clock, Warn warn,
                         io::Catalyst* shared_catalyst)
    : options_(options),
      case_(prepared),
      input_(prepared.input),
      scene_(prepared.model.scene),
      ranks_(ranks),
      ledger_(ledger),
      clock_(clock),
      warn_(std::move(warn)),
      folder_(folder.path()),
      checkpoints_(folder_ / "checkpoints", std::move(inputs), ranks),
      restart_(folder.restart_checkpoint()),
      checkpoint_seconds_(folder.reading_seconds()),
      catalyst_(shared_catalyst) {
  const Task task(restart_ ? "Restoring the state" : "Placing blocks, points and grains");
  if (input_.catalyst && shared_catalyst == nullptr)
    catalyst_ = &own_catalyst_.emplace(*input_.catalyst, folder_, ranks, warn_);
  try {
    simulation_.emplace(scene_, case_.world, scene_.blocks, ranks, case_.named(warn_), restart_);
  } catch (const Error& error) {
    throw case_.named(error);
  }
  if (restart_) on_first_rank(ranks_, [&] { restore_ledger(); });
}

void RecordedRun::say(const std::string& line) const {
  if (is_first() && !options_.quiet) print(line + "\n");
}

void RecordedRun::restore_ledger() {
  if (restart_->rows(kLedgerTable) > 0) {
    ledger_.merge(restart_->read_all(kLedgerTable));
  } else if (scene_.watch.map.columns > 0) {
    warn_(restart_->path().string() + " holds no maps, so they will lack the way so far.");
  }
  if (const std::int64_t done = ledger_.sums().totals.runs; done > input_.ensemble.runs) {
    throw bad_input(fmt::format("{} is {}, but {} runs are done in {}. Raise it.",
                                input_.place("ensemble.runs"), input_.ensemble.runs, done,
                                restart_->path().string()));
  }
}

std::int64_t RecordedRun::next_run() const {
  return max<std::int64_t>(ledger_.sums().totals.runs, shown_run_counts() ? 1 : 0);
}

void RecordedRun::open(int all_ranks) {
  on_first_rank(ranks_, [&] {
    if (scene_.watch.map.columns > 0) io::make_folder(folder_ / "maps");
  });
  const int threads = backend_threads();
  say(fmt::format("Running {} on {}{}: {}{}", input_.file.string(), counted(all_ranks, "rank"),
                  threads > 1 ? " of " + counted(threads, "thread") : "",
                  is_ensemble() ? counted(input_.ensemble.runs, "run") + " of " : "",
                  simulation_->census()));
  io::Observer observer;
  if (catalyst_) {
    observer = {input_.catalyst->every,
                [this](std::int64_t call) { catalyst_->show(scene_, *simulation_, call); }};
  }
  recorder_.emplace(folder_, input_, observer, scene_, *simulation_, ranks_);
  if (restart_) {
    restarted_at_ = simulation_->time();
    say(fmt::format("Going on from {}, in {}", progress_text(), restart_->path().string()));
    recorder_->resume(*restart_, warn_);
  } else {
    recorder_->start();
  }
  profiler_.emplace(*simulation_, scene_.run.duration, clock_, ranks_);
  if (restart_) profiler_->restore(*restart_);
  restart_ = nullptr;
}

bool RecordedRun::show(const std::function<bool(double)>& must_stop) {
  try {
    step_to_end(must_stop);
    end_shown_run();
  } catch (const Error& failure) {
    throw save_after_failure(failure);
  }
  return simulation_->finished();
}

// A step's checkpoint comes before its records. A restart then writes them as any step's, whether
// the run had ended there or not.
void RecordedRun::step_to_end(const std::function<bool(double)>& must_stop) {
  Simulation& simulation = *simulation_;
  Progress progress(scene_.run.duration, simulation.time(), simulation.steps(),
                    output_is_terminal());
  Schedule schedule(input_.checkpoint.every);
  schedule.mark(simulation.time(), simulation.last_dt());
  // Or another restart would go back to the earlier one.
  const bool checkpoint_at_end = !is_ensemble() && (input_.checkpoint.every > 0 || restarted_at_);

  for (bool stopping = false; !stopping && !simulation.finished();) {
    recorder_->record_due();
    const Stopwatch stepping;
    simulation.step();
    take_events();
    if (is_first() && !options_.quiet) progress.update(simulation.time(), simulation.steps());
    stopping = !simulation.finished() && must_stop(stepping.seconds());
    profiler_->count_step(stepping.seconds());

    const double time = simulation.time(), step = simulation.last_dt();
    if (stopping || schedule.due(time, step) || (simulation.finished() && checkpoint_at_end)) {
      schedule.mark(time, step);
      write_checkpoint();
    }
  }
}

void RecordedRun::take_events() {
  const RunRecord lot{.events = simulation_->take_events()};
  // Every rank knows alike whether there are any.
  if (lot.events.empty() || !shown_run_counts()) return;
  on_first_rank(ranks_, [&] {
    ledger_.note(0, lot.events);
    io::TableRows rows;
    io::add_rows(rows, lot, scene_, true);
    recorder_->append(rows);
  });
}

void RecordedRun::end_shown_run() {
  const Task task("Writing the last state");
  if (simulation_->finished()) simulation_->conclude();
  take_events();
  recorder_->record_end();
  std::vector<BlockRecord> blocks = simulation_->blocks();
  if (scene_.watch.counts_volumes && std::ranges::any_of(scene_.terrain, is_mesh)) {
    io::write_vtkhdf(folder_ / "final" / "change.hdf",
                     hazard::change_grid(scene_, blocks, is_first()), ranks_);
  }
  on_first_rank(ranks_, [&] {
    // A restart comes this way again.
    if (!simulation_->finished() || !shown_run_counts() || ledger_.sums().totals.runs > 0) return;
    const RunRecord run{0, simulation_->time(), simulation_->steps(), simulation_->point_steps(),
                        std::move(blocks)};
    ledger_.close(run);
    io::TableRows rows;
    io::add_rows(rows, run, scene_, false);
    recorder_->append(rows);
  });
}

Snapshot RecordedRun::snapshot() {
  Snapshot snapshot = simulation_->snapshot();
  case_.release_sampler->save(snapshot);
  recorder_->save(snapshot);
  profiler_->save(snapshot);
  // It may be large, so it is handed over rather than copied.
  const auto packed =
      std::make_shared<std::vector<double>>(is_first() ? ledger_.packed() : std::vector<double>());
  snapshot.add(kLedgerTable,
               {1, std::ssize(*packed), true, [packed] { return std::move(*packed); }});
  return snapshot;
}

void RecordedRun::write_checkpoint() {
  const Task task("Writing a checkpoint");
  const auto timed = simulation_->timings().time(Phase::kCheckpoints);
  const Stopwatch writing;
  const double runs = ranks_.max(static_cast<double>(ledger_.sums().totals.runs));
  checkpoints_.add(snapshot(), simulation_->steps() + static_cast<std::int64_t>(runs));
  checkpoint_seconds_ = writing.seconds();
}

void RecordedRun::close(bool finished) {
  const Task task("Writing the results");
  try {
    recorder_->close();
    const auto timed = simulation_->timings().time(Phase::kOutput);
    if (finished) on_first_rank(ranks_, [&] { write_hazard_results(); });
  } catch (const Error& failure) {
    throw save_after_failure(failure);
  }
  write_summary(finished, std::nullopt);
  if (finished && is_first()) io::discard_earlier_results(folder_);
}

void RecordedRun::write_hazard_results() const {
  const io::Model& model = case_.model;
  const bool has_maps = model.map.columns > 0, is_study = has_maps || is_ensemble();
  hazard::write_tables(folder_, ledger_, is_study);
  if (has_maps) hazard::write_maps(folder_ / "maps", ledger_, model.map, model.label);
  if (scene_.watch.counts_volumes) hazard::write_deposits(folder_, ledger_, model.map, model.label);
  if (!is_study) return;
  io::write_stops(folder_ / "blocks.csv", folder_ / "stops.gpkg", model.label);
  if (input_.output.trajectories > 0) {
    io::write_paths(folder_ / "trajectories.csv", folder_ / "paths.gpkg", folder_ / "paths.hdf",
                    model.label);
  }
}

void RecordedRun::fail(const Error& failure) {
  const std::string message = case_.named(failure.what()) +
                              " The runs before it are in a checkpoint. To look at it, set "
                              "ensemble.show to its number.";
  recorder_->close();
  write_summary(false, message);
  throw Error(failure.failure(), message);
}

// Saves what it can. A failure to save does not hide the failure that ended the run.
Error RecordedRun::save_after_failure(const Error& failure) {
  const bool can_write = failure.failure() != Failure::kCannotWrite;
  std::string message = can_write ? case_.named(failure.what()) : failure.what();
  try {
    if (can_write && !simulation_->finished() && simulation_->is_consistent()) {
      write_checkpoint();
      recorder_->record_end();
      message += " A checkpoint is saved, from which --restart goes on.";
    } else if (can_write) {
      const fs::path state = checkpoints_.add_failure(snapshot());
      recorder_->record_end();
      message += fmt::format(" The state is saved in {}.", state.string());
    }
    write_summary(false, message);
  } catch (const Error& error) {
    if (can_write) message += fmt::format(" The state was not saved: {}", error.what());
  }
  return {failure.failure(), message};
}

void RecordedRun::write_summary(bool finished, const std::optional<std::string>& error) {
  io::RunReport report{.title = input_.title,
                       .version = SCREE_VERSION,
                       .finished = finished,
                       .totals = ledger_.sums().totals,
                       .several_runs = is_ensemble(),
                       .stems = std::ssize(scene_.stems),
                       .error = error,
                       .restarted_at = restarted_at_,
                       .cost = profiler_->cost(),
                       .of_modules = simulation_->summary(),
                       .blocks = simulation_->blocks()};
  if (own_catalyst_) own_catalyst_->finish();
  if (catalyst_) report.script_failures = catalyst_->failures();
  on_first_rank(ranks_, [&] {
    io::replace_text(folder_ / "summary.json", io::summary_json(*simulation_, report));
  });
}

std::string RecordedRun::progress_text() const {
  const std::int64_t done = ledger_.sums().totals.runs;
  if (is_ensemble() && done > 0) return fmt::format("run {} of {}", done, input_.ensemble.runs);
  return fmt::format("{:.6g} s", simulation_->time());
}

std::string RecordedRun::closing_message(bool finished) const {
  if (!finished) {
    return fmt::format("Stopped at {}, with a checkpoint in {}. Add --restart to go on.",
                       progress_text(), folder_.string());
  }
  const RunTotals& totals = ledger_.sums().totals;
  return fmt::format("Simulated {} in {} steps, which took {:.1f} s. The results are in {}",
                     is_ensemble() ? counted(totals.runs, "run") : progress_text(), totals.steps,
                     clock_.seconds(), folder_.string());
}

std::string RecordedRun::earlier_results_note() const { return io::earlier_results_note(folder_); }

}  // namespace scree::api

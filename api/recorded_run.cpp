#include "scree/api/recorded_run.hpp"

#include <fmt/format.h>

#include "scree/api/resolution.hpp"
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

RecordedRun::RecordedRun(const Context& context, const PreparedCase& prepared,
                         const RunFolder& folder, std::string inputs, const MpiCommunicator& team,
                         hazard::Ledger& ledger, io::Catalyst* shared_catalyst)
    : context_(context),
      case_(prepared),
      input_(prepared.input),
      scene_(prepared.loaded.scene),
      ranks_(team),
      ledger_(ledger),
      folder_(folder.path()),
      checkpoints_(folder_ / "checkpoints", std::move(inputs), team),
      checkpoint_schedule_(input_.checkpoint.every),
      restart_(folder.restart_checkpoint()),
      checkpoint_seconds_(folder.reading_seconds()),
      catalyst_(shared_catalyst) {
  const Task task(restart_ ? "Restoring the state" : "Placing blocks, points and grains");
  if (input_.catalyst && shared_catalyst == nullptr)
    catalyst_ = &own_catalyst_.emplace(*input_.catalyst, folder_, team, context_.warn);
  try {
    simulation_.emplace(scene_, case_.world, scene_.blocks, team, case_.named(context_.warn),
                        restart_, input_.ensemble.show);
  } catch (const Error& error) {
    throw case_.named(error);
  }
  if (!restart_) return;
  if (!scene_.fills.empty() && restart_->rows("flow/travelled") == 0 &&
      (scene_.has_flow_map() || !scene_.lines.empty() || !scene_.zones.empty()))
    context_.warn("the checkpoint is older than the maps and counts of flows, so they begin there");
  on_first_rank(ranks_, [&] {
    ledger_.merge(restart_->read_all(kLedgerTable));
    if (const std::int64_t done = ledger_.sums().totals.runs; done > input_.ensemble.runs) {
      throw bad_input(fmt::format("{} is {}, but {} runs are done in {}. Raise it.",
                                  input_.place("ensemble.runs"), input_.ensemble.runs, done,
                                  restart_->path().string()));
    }
  });
}

std::int64_t RecordedRun::next_run() const {
  return max<std::int64_t>(ledger_.sums().totals.runs, shown_run_counts() ? 1 : 0);
}

void RecordedRun::watch(Watcher watcher) {
  watcher_ = std::move(watcher);
  if (restart_) ranks_.fail_together([&] { watcher_->restore(*restart_); });
}

void RecordedRun::open() {
  on_first_rank(ranks_, [&] {
    if (scene_.watch.map.columns > 0) io::make_folder(folder_ / "maps");
  });
  const int threads = backend_threads();
  context_.say(fmt::format("Running {} on {}{}: {}{}", input_.file.string(),
                           counted(context_.ranks.size(), "rank"),
                           threads > 1 ? " of " + counted(threads, "thread") : "",
                           is_ensemble() ? counted(input_.ensemble.runs, "run") + " of " : "",
                           simulation_->count_text()));
  if (context_.prints()) {
    for (const std::string& note : resolution_notes(case_)) context_.say("Note: " + note);
  }
  io::Observer observer;
  if (catalyst_) {
    observer = {input_.catalyst->every,
                [this](std::int64_t call) { catalyst_->show(scene_, *simulation_, call); }};
  }
  recorder_.emplace(folder_, input_, observer, scene_, *simulation_, ranks_);
  if (restart_) {
    restarted_at_ = simulation_->time();
    context_.say(
        fmt::format("Going on from {}, in {}", progress_text(), restart_->path().string()));
    recorder_->resume(*restart_, context_.warn);
  } else {
    recorder_->start();
  }
  profiler_.emplace(*simulation_, scene_.run.duration, context_.clock, ranks_);
  if (restart_) profiler_->restore(*restart_);
  checkpoint_schedule_.mark(simulation_->time(), simulation_->last_dt());
  restart_ = nullptr;
}

// A step's checkpoint comes before its records. A restart then writes them as it would any step's,
// whether the run had ended there or not.
bool RecordedRun::step(const MustStop& must_stop) {
  Simulation& simulation = *simulation_;
  bool stops = false;
  guarded([&] {
    recorder_->record_due();
    const Stopwatch stepping;
    simulation.step();
    take_events();
    if (watcher_) watcher_->look(simulation);
    stops = !simulation.finished() && must_stop(stepping.seconds());
    profiler_->count_step(stepping.seconds());

    const double time = simulation.time(), dt = simulation.last_dt();
    // Without one at the end, another restart would go back to an earlier checkpoint.
    const bool is_last =
        simulation.finished() && !is_ensemble() && (input_.checkpoint.every > 0 || restarted_at_);
    if (stops || (!is_last && !checkpoint_schedule_.due(time, dt))) return;
    checkpoint_schedule_.mark(time, dt);
    write_checkpoint();
  });
  return !stops;
}

bool RecordedRun::end() {
  const bool finished = simulation_->finished();
  guarded([&] {
    if (!finished) write_checkpoint();
    record_last_state();
  });
  return finished;
}

bool RecordedRun::run_to_end(const MustStop& must_stop) {
  const Simulation& simulation = *simulation_;
  const auto steps = [&] { return static_cast<double>(simulation.steps()); };
  {
    Progress progress(context_.prints(), nullptr, scene_.run.duration, simulation.time(), steps());
    while (!simulation.finished() && step(must_stop)) progress.update(simulation.time(), steps());
  }
  return end();
}

void RecordedRun::take_events() {
  const RunRecord run{.events = simulation_->take_events()};
  // Every rank knows alike whether there are any.
  if (run.events.empty() || !shown_run_counts()) return;
  on_first_rank(ranks_, [&] {
    ledger_.note(0, run.events);
    io::TableRows rows;
    io::add_rows(rows, run, scene_, true);
    recorder_->append(rows);
  });
}

void RecordedRun::record_last_state() {
  const Task task("Writing the last state");
  if (simulation_->finished()) simulation_->conclude();
  take_events();
  recorder_->record_end();
  std::vector<BlockRecord> blocks = simulation_->blocks();
  FlowRecord flow = simulation_->flow();
  if (scene_.watch.counts_volumes && std::ranges::any_of(scene_.terrain, is_mesh)) {
    io::write_vtkhdf(folder_ / "final" / "change.hdf",
                     hazard::change_grid(scene_, blocks, is_first()), ranks_);
  }
  on_first_rank(ranks_, [&] {
    // A restart after the end comes here again, and must not count the run twice.
    if (!simulation_->finished() || !shown_run_counts() || ledger_.sums().totals.runs > 0) return;
    const RunRecord run{0,
                        simulation_->time(),
                        simulation_->steps(),
                        simulation_->point_steps(),
                        std::move(blocks),
                        {},
                        std::move(flow)};
    ledger_.close(run);
    io::each_batch_of_rows(0, run.blocks,
                           [&](const io::TableRows& rows) { recorder_->append(rows); });
  });
}

Snapshot RecordedRun::snapshot() {
  Snapshot snapshot = simulation_->snapshot();
  case_.release_sampler->save(snapshot);
  recorder_->save(snapshot);
  profiler_->save(snapshot);
  if (watcher_) watcher_->save(snapshot);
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
  guarded([&] {
    recorder_->close();
    const auto timed = simulation_->timings().time(Phase::kOutput);
    if (finished) on_first_rank(ranks_, [&] { write_hazard_results(); });
  });
  write_summary(finished, std::nullopt);
  if (finished && is_first()) io::discard_earlier_results(folder_);
}

void RecordedRun::write_hazard_results() const {
  const io::LoadedCase& loaded = case_.loaded;
  const bool has_maps = loaded.map.columns > 0, is_study = has_maps || is_ensemble();
  hazard::write_flow_table(folder_, ledger_);
  if (scene_.has_flow_map())
    hazard::write_flow_maps(folder_ / "maps", ledger_, loaded.map, loaded.label);
  if (!input_.has_blocks() && (scene_.has_points() || scene_.has_grains())) return;
  hazard::write_tables(folder_, ledger_, is_study);
  if (has_maps) hazard::write_maps(folder_ / "maps", ledger_, loaded.map, loaded.label);
  if (scene_.watch.counts_volumes)
    hazard::write_deposits(folder_, ledger_, loaded.map, loaded.label);
  if (!is_study) return;
  io::write_stops(folder_ / "blocks.csv", folder_ / "stops.gpkg", loaded.label);
  if (input_.output.trajectories > 0) {
    io::write_paths(folder_ / "trajectories.csv", folder_ / "paths.gpkg", folder_ / "paths.hdf",
                    loaded.label);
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

// A failure to save does not hide the failure that ended the run.
void RecordedRun::guarded(const std::function<void()>& work) try {
  work();
} catch (const Error& failure) {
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
  throw Error(failure.failure(), message);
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

void RecordedRun::print_outcome(bool finished) const {
  if (!finished) {
    context_.say(fmt::format("Stopped at {}, with a checkpoint in {}. Add --restart to go on.",
                             progress_text(), folder_.string()));
    return;
  }
  const RunTotals& totals = ledger_.sums().totals;
  if (is_ensemble()) {
    if (totals.moving > 0) {
      context_.warn(case_.named(fmt::format(
          "{} of {} blocks were still moving at the end, so the results miss the rest of their "
          "way. Lengthen run.duration",
          totals.moving, totals.released())));
    }
    if (totals.lost > 0) context_.warn(case_.named(hazard::loss_warning(ledger_)));
    if (input_.has_blocks()) {
      context_.say(fmt::format("Of {} blocks, {} have stopped and {} have left the terrain",
                               totals.released(), totals.stopped, totals.exited));
    }
  }
  for (const std::string& line : hazard::digest(ledger_)) context_.say(line);
  for (const std::string& line : hazard::flow_digest(ledger_)) context_.say(line);
  context_.say(fmt::format("Simulated {} in {} steps, which took {:.1f} s. The results are in {}",
                           is_ensemble() ? counted(totals.runs, "run") : progress_text(),
                           totals.steps, context_.clock.seconds(), folder_.string()));
}

}  // namespace scree::api

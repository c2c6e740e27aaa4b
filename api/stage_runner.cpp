#include "scree/api/stage_runner.hpp"

#include <fmt/core.h>

#include "scree/api/case_runner.hpp"
#include "scree/api/fall_stage.hpp"
#include "scree/api/launch.hpp"
#include "scree/physics/noise.hpp"
#include "scree/solver/core/task.hpp"
#include "scree/solver/landscape/layers/edit.hpp"
#include "scree/solver/landscape/layers/stabilise.hpp"

namespace scree::api {

using io::Action;

namespace {

// A slide saves none of its work, so a restart begins it again.
struct Stopped : std::exception {};

}  // namespace

StageRunner::StageRunner(const RunOptions& options, io::Case input, const MpiCommunicator& ranks)
    : options_(options),
      ranks_(ranks),
      warn_(ranks.rank() == 0 ? warning_printer() : [](const std::string&) {}),
      case_(prepare_land(std::move(input), warn_, ranks)),
      state_(case_.land.stacks),
      results_(options, case_, ranks, clock_, warn_) {
  ranks.fail_together([&] {
    if (const SavedState* saved = results_.restart_checkpoint()) state_.restore(*saved);
  });
  preparing_.reset();
}

std::uint64_t StageRunner::seed() const {
  return splitmix64(splitmix64(input().run.seed) + index());
}

void StageRunner::say(const std::string& line) const {
  if (ranks_.rank() == 0 && !options_.quiet) print(line + "\n");
}

bool StageRunner::wants_stop(double step_seconds) const {
  return ranks_.any(
      must_stop(options_, clock_.seconds() + step_seconds + 2 * results_.checkpoint_seconds()));
}

Status StageRunner::execute() {
  const landscape::ColumnGrid& grid = state_.stacks.grid();
  say(fmt::format("Running {} on {}: {} on {} x {} columns of {:g} m", input().file.string(),
                  counted(ranks_.size(), "rank"), counted(std::ssize(input().stages), "stage"),
                  grid.columns, grid.rows, grid.cell));
  bool finished = false;
  try {
    results_.open(state_);
    since_saving_ = {};
    finished = run_stages();
    save();
    std::optional<Interruptible> closing;
    if (finished)
      closing.emplace(
          "Stopped with every stage in a checkpoint. Add --restart to write the results.");
    results_.close(state_, finished);
  } catch (const Error& failure) {
    erosion_.reset();
    throw results_.save_after_failure(state_, failure);
  }
  say(finished
          ? fmt::format("That took {:.1f} s. The results are in {}", clock_.seconds(),
                        results_.folder().string())
          : fmt::format("Stopped in stage {}, with a checkpoint in {}. Add --restart to go on.",
                        index(), results_.folder().string()));
  return finished ? Status::kDone : Status::kStopped;
}

void StageRunner::run_interruptible(const std::function<void()>& work) {
  // In s. So much work is done again at a restart, since saving it would slow every run.
  const double bearable = max(5.0, 20 * results_.checkpoint_seconds());
  if (!state_.has_begun && ranks_.any(since_saving_.seconds() > bearable)) save();
  const Interruptible scope(fmt::format("Stopped in stage {}. Add --restart to go on.", index()));
  const Task task(fmt::format("Stage {}: {}", index(), stage().title()));
  work();
  // No rank goes on to write while another may still be ended.
  ranks_.any(false);
}

bool StageRunner::run_stages() {
  const auto is_process = [](const io::StageEntry& each) { return each.action >= Action::kErode; };
  const std::size_t first_process =
      std::ranges::find_if(input().stages, is_process) - input().stages.begin();
  while (index() < input().stages.size()) {
    if (index() == first_process && !state_.has_begun) state_.baseline = state_.stacks.solids();
    say(fmt::format("Stage {}: {}", index(), stage().title()));
    stage_clock_ = {};
    std::optional<landscape::LayerStacks> after = run_stage();
    if (!after) return false;
    const bool was_fall = stage().action == Action::kFall;
    state_.current.seconds += stage_clock_.seconds();
    state_.end_stage(std::move(*after));
    if (results_.wants_frames()) results_.show(state_.stacks);
    if (index() == input().stages.size()) break;
    if (wants_stop(0)) return false;
    if (was_fall) save();
  }
  return true;
}

std::optional<landscape::LayerStacks> StageRunner::run_stage() {
  if (stage().action == Action::kErode) return erode();
  if (stage().action == Action::kFall) return fall();
  std::optional<landscape::LayerStacks> after;
  try {
    run_interruptible([&] { after = io::placed(input(), key(), [&] { return edit(); }); });
  } catch (const Stopped&) {
    return std::nullopt;
  }
  const landscape::LayerStacks& before = state_.stacks;
  const double gain =
      static_cast<double>(after->solid_volume() - before.solid_volume()) * before.grid().unit();
  state_.current.edited = gain;
  if (stage().action <= Action::kTurn && after->volumes() == before.volumes())
    warn_(input().place(key()) +
          " changes nothing. Check its place, and that it is wider than a column");
  if (stage().action == Action::kPour && gain < 0.999 * stage().volume)
    warn_(fmt::format("{} chokes after {:.4g} m3, and the rest is not poured", input().place(key()),
                      gain));
  return after;
}

landscape::LayerStacks StageRunner::edit() {
  const io::StageEntry& entry = stage();
  const landscape::LayerStacks& stacks = state_.stacks;
  const landscape::Settings& settings = input().land->settings;
  const landscape::Tool& tool = case_.stages[index()].tool;
  const landscape::Poll pause = [this] {
    if (wants_stop(0)) throw Stopped();
  };
  if (entry.action == Action::kStabilise) return stabilised(stacks, settings, pause);
  if (entry.action == Action::kPour)
    return poured(stacks, settings, {entry.material, entry.position, entry.volume}, pause);
  if (entry.action == Action::kRoughen)
    return roughened(stacks, tool.roughness, tool.roughness_length, seed());
  const landscape::EditMode stroke = entry.action == Action::kAdd     ? landscape::EditMode::kAdd
                                     : entry.action == Action::kCarve ? landscape::EditMode::kCarve
                                                                      : landscape::EditMode::kTurn;
  return edited(stacks, tool, {stroke, entry.material, entry.sand_share, seed()});
}

std::optional<landscape::LayerStacks> StageRunner::erode() {
  const erosion::Settings& settings = case_.stages[index()].erosion;
  const auto prepare = [&] {
    io::require_erodible(input(), index(), settings, state_.stacks, case_.memory);
    io::require_flow_on_ground(input(), index(), settings, state_.stacks);
    erosion_.emplace(state_.stacks, input().land->settings, settings, input().run.gravity, seed());
    if (state_.has_begun) erosion_->restore(*results_.restart_checkpoint());
  };
  run_interruptible([&] { ranks_.fail_together(prepare); });
  {
    Progress progress(Progress::Runs{settings.iterations, erosion_->iterations(), "iteration"},
                      output_is_terminal());
    while (!erosion_->is_done()) {
      const Stopwatch iterating;
      io::placed(input(), key(), [&] { erosion_->iterate(ranks_); });
      const std::int64_t done = erosion_->iterations();
      if (ranks_.rank() == 0 && !options_.quiet) progress.update(static_cast<double>(done), done);
      if (erosion_->is_done()) break;
      if (stage().frames > 0 && done % stage().frames == 0) results_.show(erosion_->result());
      if (wants_stop(iterating.seconds())) return std::nullopt;
      const double interval = input().checkpoint.wall_time;
      if (ranks_.any(interval > 0 && since_saving_.seconds() >= interval)) save();
    }
  }
  landscape::LayerStacks after = io::placed(input(), key(), [&] { return erosion_->result(); });
  state_.book(erosion_->budget(), after);
  erosion_.reset();
  const io::StageRecord& record = state_.current;
  if (record.eroded + record.deposited == 0) {
    warn_(input().place(key()) +
          (record.hits == 0
               ? " erodes nothing, as no particle meets the ground. Check its start and its flow"
               : " erodes nothing. Raise its erosion, or lower its threshold"));
  }
  if (fabs(record.regridded) > 0.25 * max(record.eroded, record.deposited)) {
    warn_(fmt::format(
        R"({}: changing the land's form adds {:.3g} m3, beside {:.3g} m3 eroded. Lower land.cell, or erode on "layers")",
        input().place(key()), record.regridded, record.eroded));
  }
  return after;
}

std::optional<landscape::LayerStacks> StageRunner::fall() {
  std::optional<FallStage> fall;
  RunOptions run{.overwrite = true,
                 .restart = state_.has_begun,
                 .stop_requested = options_.stop_requested,
                 .quiet = options_.quiet};
  std::optional<CaseRunner> runner;
  run_interruptible([&] {
    fall.emplace(case_, index(), state_.stacks, results_.folder(), ranks_);
    if (!state_.has_begun) fall->write_start(state_.current, warn_);
    run.folder = fall->folder();
    if (options_.wall_limit > 0) run.wall_limit = max(options_.wall_limit - clock_.seconds(), 1e-9);
    io::Case own = fall->own_case();
    // Only the first team would join its calls.
    if (own.ensemble.runs > 1 && ranks_.size() > 1) own.catalyst.reset();
    io::Catalyst* catalyst = own.catalyst ? results_.share_catalyst() : nullptr;
    runner.emplace(run, std::move(own), ranks_, catalyst);
  });
  if (!std::exchange(state_.has_begun, true)) save();
  if (runner->execute() != Status::kDone) return std::nullopt;
  results_.reclaim_catalyst();
  return fall->land_after(state_.current, warn_);
}

void StageRunner::save() {
  if (erosion_) state_.has_begun = true;
  if (state_.has_begun) state_.current.seconds += std::exchange(stage_clock_, {}).seconds();
  Snapshot snapshot;
  state_.save(snapshot);
  // Its stacks replace the state's.
  if (erosion_) erosion_->save(snapshot);
  results_.write_checkpoint(state_, std::move(snapshot));
  since_saving_ = {};
}

}  // namespace scree::api

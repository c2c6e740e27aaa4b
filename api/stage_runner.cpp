// Runs a case with stages, from its start or a checkpoint to its end or a stop. Every rank holds
// the whole land.
#include "scree/api/case_runner.hpp"
#include "scree/api/fall_stage.hpp"
#include "scree/api/stage_results.hpp"
#include "scree/physics/noise.hpp"
#include "scree/solver/landscape/layers/edit.hpp"
#include "scree/solver/landscape/layers/stabilise.hpp"

namespace scree::api {
namespace {

using io::Action;

// A slide saves none of its work, so a restart begins it again.
struct Stopped : std::exception {};

// Every method is collective, and throws on all ranks alike.
class StageRunner {
 public:
  // Makes every check that it can, and changes no file. The arguments outlive it.
  StageRunner(const Context& context, io::Case input)
      : context_(context),
        ranks_(context.ranks),
        case_(prepare_land(std::move(input), context.warn, ranks_)),
        state_(case_.land.stacks),
        results_(context, case_, state_) {
    preparing_.reset();
  }

  // Returns done or stopped.
  Status run() {
    const landscape::ColumnGrid& grid = state_.stacks.grid();
    context_.say(fmt::format("Running {} on {}: {} on {} x {} columns of {:g} m",
                             input().file.string(), counted(ranks_.size(), "rank"),
                             counted(std::ssize(input().stages), "stage"), grid.columns, grid.rows,
                             grid.cell));
    bool finished = false;
    try {
      results_.open();
      since_saving_ = {};
      finished = run_all();
      save();
      std::optional<Interruptible> closing;
      if (finished)
        closing.emplace(
            "Stopped with every stage in a checkpoint. Add --restart to write the results.");
      results_.close(finished);
    } catch (const Error& failure) {
      erosion_.reset();
      throw results_.save_after_failure(failure);
    }
    context_.say(
        finished
            ? fmt::format("That took {:.1f} s. The results are in {}", context_.clock.seconds(),
                          results_.folder().string())
            : fmt::format("Stopped in stage {}, with a checkpoint in {}. Add --restart to go on.",
                          index(), results_.folder().string()));
    return finished ? Status::kDone : Status::kStopped;
  }

 private:
  const io::Case& input() const { return case_.input; }
  std::size_t index() const { return state_.stages_done(); }
  const io::StageEntry& stage() const { return input().stages[index()]; }
  std::string key() const { return state_.key(); }
  std::uint64_t seed() const { return splitmix64(splitmix64(input().run.seed) + index()); }

  bool wants_stop(double step_seconds) const {
    return ranks_.any(context_.wants_stop(step_seconds + 2 * results_.checkpoint_seconds()));
  }

  // These return nothing if they are stopped.
  std::optional<landscape::LayerStacks> run_stage() {
    if (stage().action == Action::kErode) return erode();
    if (stage().action == Action::kFall) return fall();
    std::optional<landscape::LayerStacks> after;
    try {
      run_interruptible([&] { after = io::placed(input(), key(), [&] { return edit(); }); });
    } catch (const Stopped&) {
      return std::nullopt;
    }
    const double gain = volume_gained(state_.stacks, *after);
    state_.current.edited = gain;
    if (stage().action <= Action::kTurn && after->volumes() == state_.stacks.volumes())
      context_.warn(input().place(key()) +
                    " changes nothing. Check its place, and that it is wider than a column");
    if (stage().action == Action::kPour && gain < 0.999 * stage().volume)
      context_.warn(fmt::format("{} chokes after {:.4g} m3, and the rest is not poured",
                                input().place(key()), gain));
    return after;
  }

  std::optional<landscape::LayerStacks> erode() {
    const erosion::Settings& settings = case_.stages[index()].erosion;
    const auto prepare = [&] {
      io::require_erodible(input(), index(), settings, state_.stacks, case_.memory);
      io::require_flow_on_ground(input(), index(), settings, state_.stacks);
      erosion_.emplace(state_.stacks, input().land->settings, settings, input().run.gravity,
                       seed());
      if (state_.has_begun) erosion_->restore(*results_.restart_checkpoint());
    };
    run_interruptible([&] { ranks_.fail_together(prepare); });
    {
      Progress progress(context_.prints(), "iteration", static_cast<double>(settings.iterations),
                        static_cast<double>(erosion_->iterations()));
      while (!erosion_->is_done()) {
        const Stopwatch iterating;
        io::placed(input(), key(), [&] { erosion_->iterate(ranks_); });
        const std::int64_t done = erosion_->iterations();
        progress.update(static_cast<double>(done));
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
      context_.warn(
          input().place(key()) +
          (record.hits == 0
               ? " erodes nothing, as no particle meets the ground. Check its start and its flow"
               : " erodes nothing. Raise its erosion, or lower its threshold"));
    }
    if (fabs(record.regridded) > 0.25 * max(record.eroded, record.deposited)) {
      context_.warn(fmt::format(
          R"({}: changing the land's form adds {:.3g} m3, beside {:.3g} m3 eroded. Lower land.cell, or erode on "layers")",
          input().place(key()), record.regridded, record.eroded));
    }
    return after;
  }

  std::optional<landscape::LayerStacks> fall() {
    std::optional<FallStage> fall;
    std::optional<Context> inner;
    std::optional<CaseRunner> runner;
    run_interruptible([&] {
      fall.emplace(context_, case_, state_, results_.folder());
      if (!state_.has_begun) fall->write_start();
      inner.emplace(context_.nested({.folder = fall->folder(),
                                     .overwrite = true,
                                     .restart = state_.has_begun,
                                     .quiet = context_.options.quiet}));
      io::Case own = fall->own_case();
      // Only the first team would join its calls.
      if (own.ensemble.runs > 1 && ranks_.size() > 1) own.catalyst.reset();
      io::Catalyst* catalyst = own.catalyst ? results_.share_catalyst() : nullptr;
      runner.emplace(*inner, std::move(own), catalyst);
    });
    if (!std::exchange(state_.has_begun, true)) save();
    if (runner->run() != Status::kDone) return std::nullopt;
    results_.reclaim_catalyst();
    return fall->land_after();
  }

  landscape::LayerStacks edit() {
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
    const landscape::EditMode mode = entry.action == Action::kAdd     ? landscape::EditMode::kAdd
                                     : entry.action == Action::kCarve ? landscape::EditMode::kCarve
                                                                      : landscape::EditMode::kTurn;
    return edited(stacks, tool, {mode, entry.material, entry.sand_share, seed()});
  }

  // Runs work that cannot pause. A stop may end the process during it.
  void run_interruptible(const std::function<void()>& work) {
    // So many seconds of work may be lost to a stop, since saving more often would slow every run.
    const double bearable = max(5.0, 20 * results_.checkpoint_seconds());
    if (!state_.has_begun && ranks_.any(since_saving_.seconds() > bearable)) save();
    const Interruptible scope(fmt::format("Stopped in stage {}. Add --restart to go on.", index()));
    const Task task(fmt::format("Stage {}: {}", index(), stage().title()));
    work();
    // No rank goes on to write while another may still be ended.
    ranks_.any(false);
  }

  bool run_all() {
    const auto is_process = [](const io::StageEntry& each) {
      return each.action >= Action::kErode;
    };
    const std::size_t first_process =
        std::ranges::find_if(input().stages, is_process) - input().stages.begin();
    while (index() < input().stages.size()) {
      if (index() == first_process && !state_.has_begun) state_.baseline = state_.stacks.solids();
      context_.say(fmt::format("Stage {}: {}", index(), stage().title()));
      stage_clock_ = {};
      std::optional<landscape::LayerStacks> after = run_stage();
      if (!after) return false;
      const bool was_fall = stage().action == Action::kFall;
      state_.current.seconds += stage_clock_.seconds();
      state_.end_stage(std::move(*after));
      results_.show(state_.stacks);
      if (index() == input().stages.size()) break;
      if (wants_stop(0)) return false;
      if (was_fall) save();
    }
    return true;
  }

  void save() {
    if (erosion_) state_.has_begun = true;
    if (state_.has_begun) state_.current.seconds += std::exchange(stage_clock_, {}).seconds();
    results_.write_checkpoint(erosion_ ? &*erosion_ : nullptr);
    since_saving_ = {};
  }

  const Context& context_;
  const MpiCommunicator& ranks_;
  std::optional<Interruptible> preparing_{kStoppedBeforeWriting};
  PreparedLand case_;
  StageState state_;
  StageResults results_;
  std::optional<erosion::Erosion> erosion_;  // during such a stage
  Stopwatch since_saving_, stage_clock_;
};

}  // namespace

Status run_stages(const Context& context, io::Case input) {
  return StageRunner(context, std::move(input)).run();
}

}  // namespace scree::api

// Runs a case on three cells, and estimates the error of each result.
#include <fmt/format.h>

#include "scree/api/case_runner.hpp"
#include "scree/api/run_series.hpp"
#include "scree/api/workflows.hpp"
#include "scree/postproc/converge/block_gauge.hpp"
#include "scree/postproc/converge/folder.hpp"
#include "scree/postproc/report/statistics.hpp"

namespace scree::api {
namespace {

io::Case read_refinable(const ConvergenceChoice& choice, const RunOptions& options) {
  if (choice.ratio && (std::isnan(*choice.ratio) || *choice.ratio < 1.1 || *choice.ratio > 4))
    throw bad_input(fmt::format("--ratio is {}, but must be from 1.1 to 4.", *choice.ratio));
  if (choice.window && !(*choice.window > 0))
    throw bad_input(fmt::format("--window is {}, but must be above 0 s.", *choice.window));
  io::Case input = io::read_case(options.case_file, options.settings);
  converge::require_refinable(input);
  return input;
}

// What it takes to choose the cells, from a case that has been prepared as for its run.
struct Rehearsal {
  double point_step = 0;  // s
  std::int64_t waking_columns = 0;
};

// Its public functions are collective.
class Refiner {
 public:
  Refiner(const Context& context, const ConvergenceChoice& choice)
      : context_(context), ranks_(context.ranks), choice_(choice), series_{context} {
    const RunOptions& options = context.options;
    const Interruptible preparing(kStoppedBeforeWriting);
    ranks_.fail_together([&] { input_ = read_refinable(choice, options); });
    make_plan();
    series_.folder = results_folder(options, input_.short_name() + "-convergence");
    on_first_rank(ranks_, [&] {
      folder_.emplace(series_.folder, plan_, validate::Leave{options.overwrite, options.restart},
                      version());
    });
  }

  Status run_all() {
    announce();
    for (int n = 0; n < 3; ++n) {
      const std::string title =
          fmt::format("the {} cell, of {:.4g} m", converge::kGridNames[n], plan_.cells[n]);
      const RunOutcome ended = series_.run(
          title,
          {.case_file = context_.options.case_file,
           .settings = plan_.trials[n].settings,
           .folder = converge::kGridNames[n],
           .quiet = context_.options.quiet},
          [&] { return folder_->begin(n); },
          [&](const RunOptions& options) { return outcome_of([&] { return run(n, options); }); });
      if (ended.status == Status::kDone) continue;
      if (ended.status != Status::kStopped)
        throw Error(static_cast<Failure>(ended.status), "with " + title + ": " + ended.error);
      context_.say(series_.stop_message());
      return Status::kStopped;
    }
    series_.between_runs("Comparing the runs", [&] {
      context_.say(fmt::format("\n{}", folder_->publish().screen()));
      context_.say(fmt::format("That took {:.1f} s. The results are in {}",
                               context_.clock.seconds(), series_.folder.string()));
    });
    return Status::kDone;
  }

 private:
  converge::Trial trial_at(double cell) const {
    converge::Trial trial{context_.options.settings};
    std::ranges::move(converge::settings_for(input_, cell), std::back_inserter(trial.settings));
    ranks_.fail_together(
        [&] { trial.input = io::read_case(context_.options.case_file, trial.settings); });
    return trial;
  }

  // Each run gives its own warnings.
  Rehearsal rehearse(const io::Case& input) const {
    const auto prepared = prepare_case(input, ignore_warning, ranks_);
    // This refuses a case that does not fit into memory.
    choose_team_size(*prepared, ranks_, ignore_warning);
    const auto points = std::ranges::find(prepared->forecasts, "point", &Forecast::noun);
    if (points == prepared->forecasts.end())
      refuse(input, "grid.cell", "is too wide for any layer to wake. Refine it.");
    const std::vector<std::int16_t>& columns = prepared->loaded.scene.mantle.material_of;
    return {points->dt, std::ssize(columns) - std::ranges::count(columns, Mantle::kNone)};
  }

  // Bad input if the case cannot be run on that cell, or would be another case there.
  Rehearsal add_trial(int n, const Rehearsal& own) try {
    // The rim of a layer may be too thin for any cell.
    constexpr double kLeastShare = 0.9;
    plan_.trials[n] = trial_at(plan_.cells[n]);
    if (plan_.cells[n] == input_.grid->cell) return own;
    const Rehearsal found = rehearse(plan_.trials[n].input);
    if (static_cast<double>(found.waking_columns) <
        kLeastShare * static_cast<double>(own.waking_columns))
      refuse(plan_.trials[n].input, "grid.cell", "is too wide for much of a layer to wake.");
    return found;
  } catch (const Error& error) {
    throw Error(error.failure(),
                fmt::format("a cell of {:.4g} m will not do, so change --finer or --ratio. {}",
                            plan_.cells[n], error.what()));
  }

  // The cells are as coarse as will do, unless the user has chosen.
  void make_plan() {
    const Rehearsal own = rehearse(input_);
    Rehearsal coarse;
    for (int finer = choice_.finer.value_or(0);; ++finer) {
      plan_.cells = converge::cells_for(input_, choice_.ratio, finer);
      try {
        coarse = add_trial(0, own);
        break;
      } catch (const Error&) {
        if (choice_.finer || finer == 2) throw;
        too_wide_ = plan_.cells[0];
      }
    }
    for (const int n : {1, 2}) add_trial(n, own);
    // The force in a single step jumps whenever a node enters the block.
    if (!input_.blocks.empty() || !input_.debris.empty()) {
      plan_.window = min(choice_.window.value_or(report::round_up(2 * coarse.point_step)),
                         input_.run.duration);
    }
  }

  void announce() const {
    const auto [coarse, medium, fine] = plan_.cells;
    if (too_wide_) {
      context_.say(fmt::format(
          "A cell of {:.4g} m is too wide for a block, a fill or a layer, so the cells are finer.",
          *too_wide_));
    }
    context_.say(fmt::format(
        "Converging {} on cells of {:.4g}, {:.4g} and {:.4g} m, which is about {:.3g} times the "
        "work of its own run",
        input_.file.string(), coarse, medium, fine, converge::relative_work(input_, plan_.cells)));
    if (plan_.window > 0)
      context_.say(fmt::format("The forces on blocks are means over {:g} s", plan_.window));
  }

  // An ordinary run, with a gauge whose state is in its checkpoints.
  Status run(int n, const RunOptions& options) const {
    Context nested = context_.nested(options);
    nested.warn = context_.warn;
    CaseRunner runner(nested, plan_.trials[n].input);
    const Scene& scene = runner.prepared().loaded.scene;
    const World& world = *runner.prepared().world;
    converge::BlockGauge gauge(scene, world, plan_.window);
    const auto restore = [&](const SavedState& saved) {
      if (gauge.restore(saved)) return;
      throw bad_input(options.folder.string() +
                      ": its checkpoint is of another --window, or of scree run. Give the same "
                      "options as before, or --overwrite in place of --restart.");
    };
    runner.recorded().watch({[&](const Simulation& simulation) { gauge.look(simulation); },
                             [&](Snapshot& snapshot) { gauge.save(snapshot); }, restore});
    if (runner.run() == Status::kStopped) return Status::kStopped;

    const Simulation& simulation = runner.recorded().simulation();
    const std::vector<BlockRecord> blocks = simulation.blocks();
    const std::string remark = remark_on_deposit(simulation);
    series_.between_runs("Measuring the run", [&] {
      converge::Readings readings;
      converge::add_probes(scene, options.folder, readings);
      gauge.add_readings(blocks, readings);
      converge::add_deposits(scene, world, options.folder, remark, readings);
      folder_->end(n, readings);
    });
    return Status::kDone;
  }

  std::string remark_on_deposit(const Simulation& simulation) const {
    const std::vector<SummaryItem> items = simulation.summary();
    const auto exited = std::ranges::find(items, "/points/exited", &SummaryItem::path);
    if (exited != items.end() && std::get<std::int64_t>(exited->value) > 0)
      return "Points have left the terrain or the domain, and do not count.";
    // Stray points may never rest, so this goes by the root mean square.
    double excess = 0;
    for (const double part : simulation.field("points", "velocity").fetch())
      excess += square(part) - square(kRestSpeed) / 3;
    return ranks_.sum(excess) > 0 ? "The points still move at the end." : "";
  }

  const Context& context_;
  const MpiCommunicator& ranks_;
  const ConvergenceChoice& choice_;
  RunSeries series_;
  io::Case input_;
  converge::Plan plan_;
  std::optional<double> too_wide_;          // the finest cell that would not do
  std::optional<converge::Folder> folder_;  // on the first rank
};

}  // namespace

Status run_convergence(const ConvergenceChoice& choice, const Context& context) {
  return Refiner(context, choice).run_all();
}

int ranks_for_convergence(const ConvergenceChoice& choice, const RunOptions& options, int wanted) {
  io::Case input = read_refinable(choice, options);
  input.grid->cell = converge::cells_for(input, choice.ratio, choice.finer.value_or(0)).back();
  return wanted > 0 ? wanted : useful_ranks(input);
}

}  // namespace scree::api

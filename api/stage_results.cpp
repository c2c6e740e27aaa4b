#include "scree/api/stage_results.hpp"

#include <fmt/core.h>

#include <numeric>

#include "scree/api/resources.hpp"
#include "scree/io/checkpoint/inputs.hpp"
#include "scree/io/write/land_files.hpp"
#include "scree/io/write/result_folder.hpp"
#include "scree/io/write/text_file.hpp"
#include "scree/solver/core/task.hpp"
#include "scree/solver/landscape/layers/rock_pile.hpp"

namespace scree::api {
namespace {

constexpr const char* kCounts = "output/land";

bool has_frames(const io::Case& input) {
  return input.output.frames > 0 ||
         std::ranges::any_of(input.stages,
                             [](const io::StageEntry& stage) { return stage.frames > 0; });
}

}  // namespace

StageResults::StageResults(const Context& context, const PreparedLand& prepared)
    : context_(context),
      case_(prepared),
      ranks_(context.ranks),
      run_folder_(context, prepared.input, true),
      folder_(run_folder_.path()),
      writes_frames_(has_frames(prepared.input)),
      frames_(folder_ / "frames", ranks_),
      report_{.version = SCREE_VERSION, .ranks = ranks_.size()} {
  if (run_folder_.restart_checkpoint()) check_restart(*run_folder_.restart_checkpoint());
  if (const auto& settings = case_.input.catalyst; settings && !settings->scripts.empty())
    catalyst_.emplace(*settings, folder_, ranks_, context_.warn);
}

// Only the stages that have begun must be the same, so later ones can be mended or added.
void StageResults::check_restart(const io::CheckpointFile& restart_checkpoint) {
  on_first_rank(ranks_, [&] {
    const auto [done, begun] = StageState::stages_in(restart_checkpoint);
    io::PhysicalInputs(io::case_until(case_.input, done, begun))
        .require_same(restart_checkpoint.inputs(), restart_checkpoint.path());
  });
  ranks_.fail_together([&] { restart_checkpoint.restore_one(kCounts, counts_); });
}

void StageResults::open(const StageState& state) {
  run_folder_.open();
  if (writes_frames_) on_first_rank(ranks_, [&] { io::make_folder(folder_ / "frames"); });
  if (restart_checkpoint()) {
    std::vector<double> numbers(counts_.frames);
    std::iota(numbers.begin(), numbers.end(), 0);
    frames_.resume(numbers);
  } else if (wants_frames()) {
    show(state.stacks);
  }
}

std::shared_ptr<landscape::LandSurface> StageResults::surface_on_first_rank(
    const landscape::LayerStacks& stacks) {
  auto skin = std::make_shared<landscape::LandSurface>();
  on_first_rank(ranks_, [&] { *skin = land_surface_of(stacks, case_.input.land->settings); });
  return skin;
}

void StageResults::show(const landscape::LayerStacks& stacks) {
  const Task task("Writing a frame");
  const FieldSet surface = io::skin_grid(surface_on_first_rank(stacks));
  if (writes_frames_) frames_.add_terrain(static_cast<double>(counts_.frames++), surface);
  if (catalyst_) catalyst_->show_terrain(surface, counts_.calls++);
}

io::Catalyst* StageResults::share_catalyst() {
  if (!catalyst_) return nullptr;
  catalyst_->count_from(counts_.calls);
  return &*catalyst_;
}

void StageResults::reclaim_catalyst() {
  if (catalyst_) counts_.calls = max(counts_.calls, catalyst_->next_call());
}

void StageResults::write_checkpoint(const StageState& state, Snapshot snapshot) {
  const Task task("Writing a checkpoint");
  const Stopwatch writing;
  std::string inputs;
  on_first_rank(ranks_, [&] {
    inputs =
        io::PhysicalInputs(io::case_until(case_.input, state.stages_done(), state.stages_begun()))
            .text();
  });
  ++counts_.checkpoints;
  Counts counts = counts_;
  counts.seconds += context_.clock.seconds();
  snapshot.add_one(kCounts, counts);
  io::Checkpoints(folder_ / "checkpoints", inputs, ranks_).add(snapshot, counts_.checkpoints);
  checkpoint_seconds_ = writing.seconds();
}

void StageResults::close(const StageState& state, bool finished) {
  const Task task("Writing the results");
  if (finished) write_land(state);
  report_.finished = finished;
  write_summary(state);
  if (finished && ranks_.rank() == 0) io::discard_earlier_results(folder_);
}

void StageResults::write_land(const StageState& state) {
  const landscape::LayerStacks& stacks = state.stacks;
  const std::filesystem::path last = folder_ / "final";
  const std::shared_ptr<landscape::LandSurface> skin = surface_on_first_rank(stacks);
  TriangleMesh water;
  on_first_rank(ranks_, [&] {
    io::make_folder(last), io::make_folder(folder_ / "maps");
    io::write_land_maps(folder_ / "maps", stacks, case_.input.land->settings, state.baseline,
                        case_.land.site);
    io::write_land_volume(last / "volume.vti", stacks);
    io::write_ply(last / "surface.ply", *skin);
    water = water_of(stacks);
  });
  io::write_land_surface(last / "surface.hdf", skin, case_.land.site, ranks_);
  if (ranks_.any(!water.triangles.empty())) io::write_mesh(last / "water.hdf", water, ranks_);
  if (case_.input.land->rock_size) write_rocks(stacks);
}

void StageResults::write_rocks(const landscape::LayerStacks& stacks) {
  // Deeper rocks are hidden by those above.
  constexpr double kShownDepth = 1.5;
  TriangleMesh mesh;
  on_first_rank(ranks_, [&] {
    const Stopwatch placing;
    const double size = *case_.input.land->rock_size;
    const landscape::RockTile tile = landscape::make_rock_tile(case_.input.run.seed);
    if (const auto rocks = place_rocks(stacks, tile, size, kShownDepth * size)) {
      mesh = mesh_of(*rocks, tile, size);
      report_.rocks_placed = std::ssize(*rocks), report_.placing_seconds = placing.seconds();
    } else {
      context_.warn(
          fmt::format("{} gives over {} rocks, so final/rocks.hdf is left out. Enlarge it",
                      case_.input.place("land.rocks.size"), landscape::kMostRocks));
    }
  });
  if (ranks_.any(!mesh.triangles.empty()))
    io::write_mesh(folder_ / "final" / "rocks.hdf", mesh, ranks_);
}

void StageResults::write_summary(const StageState& state) {
  if (catalyst_) {
    catalyst_->finish();
    report_.script_failures = catalyst_->failures();
  }
  report_.peak_bytes = ranks_.sum(peak_memory());
  report_.seconds = counts_.seconds + context_.clock.seconds();
  on_first_rank(ranks_, [&] {
    io::replace_text(folder_ / "volumes.csv", io::volumes_csv(case_.input, state.records));
    io::replace_text(folder_ / "summary.json", io::stages_summary(case_.input, state.records,
                                                                  state.stacks, report_, folder_));
  });
}

Error StageResults::save_after_failure(const StageState& state, const Error& failure) {
  std::string message = failure.what();
  if (!message.ends_with('.')) message += '.';
  try {
    // A stage that has begun has a checkpoint of its own.
    if (failure.failure() != Failure::kCannotWrite && !state.has_begun && state.stages_done() > 0) {
      StageState before = state;
      before.current = {};
      Snapshot snapshot;
      before.save(snapshot);
      write_checkpoint(before, std::move(snapshot));
      message += " The stages before it are in a checkpoint, from which --restart goes on.";
    }
    report_.error = message;
    write_summary(state);
  } catch (const Error& error) {
    if (failure.failure() != Failure::kCannotWrite)
      message += fmt::format(" The state was not saved: {}", error.what());
  }
  return {failure.failure(), message + run_folder_.earlier_results_note()};
}

}  // namespace scree::api

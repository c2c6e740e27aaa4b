// The results' folder of a case with stages: its checkpoints, its frames and its last files.
#pragma once

#include <fmt/format.h>

#include <numeric>

#include "scree/api/prepared_case.hpp"
#include "scree/api/resources.hpp"
#include "scree/api/run_folder.hpp"
#include "scree/api/stage_state.hpp"
#include "scree/io/catalyst/catalyst.hpp"
#include "scree/io/checkpoint/inputs.hpp"
#include "scree/io/write/frames.hpp"
#include "scree/io/write/land_files.hpp"
#include "scree/io/write/text_file.hpp"
#include "scree/solver/core/task.hpp"
#include "scree/solver/landscape/erosion/erosion.hpp"
#include "scree/solver/landscape/layers/rock_pile.hpp"

namespace scree::api {

// What is not const is collective, and throws on all ranks alike.
class StageResults {
 public:
  // Makes every check, and changes no file. A restart restores the state. The arguments outlive it.
  StageResults(const Context& context, PreparedLand& prepared, StageState& state)
      : context_(context),
        ranks_(context.ranks),
        case_(prepared),
        input_(prepared.input),
        state_(state),
        run_folder_(context, input_, true),
        frames_(folder() / "frames", ranks_),
        report_{.version = SCREE_VERSION, .ranks = ranks_.size()} {
    const io::CheckpointFile* saved = restart_checkpoint();
    if (saved) io::keep_earlier_grounds(saved->inputs(), prepared.input);
    on_first_rank(ranks_, [&] {
      if (!saved) return;
      // Only the stages that have begun must be the same, so later ones can be mended or added.
      const auto [done, begun] = StageState::stages_in(*saved);
      io::PhysicalInputs(io::case_until(input_, done, begun))
          .require_same(saved->inputs(), saved->path());
    });
    if (input_.catalyst && !input_.catalyst->scripts.empty())
      catalyst_.emplace(*input_.catalyst, folder(), ranks_, context_.warn);
    ranks_.fail_together([&] {
      if (!saved) return;
      saved->restore_one(kCounts, counts_);
      state_.restore(*saved);
    });
  }

  const std::filesystem::path& folder() const { return run_folder_.path(); }
  // It is null unless this is a restart.
  const io::CheckpointFile* restart_checkpoint() const { return run_folder_.restart_checkpoint(); }
  double checkpoint_seconds() const { return checkpoint_seconds_; }

  void open() {
    run_folder_.open();
    if (has_frames()) on_first_rank(ranks_, [&] { io::make_folder(folder() / "frames"); });
    if (restart_checkpoint()) {
      std::vector<double> numbers(counts_.frames);
      std::iota(numbers.begin(), numbers.end(), 0);
      frames_.resume(numbers);
    } else {
      show(state_.stacks);
    }
  }

  // Writes the land as a frame and gives it to Catalyst, if the case asks for either.
  void show(const landscape::LayerStacks& stacks) {
    if (!has_frames() && !catalyst_) return;
    const Task task("Writing a frame");
    const FieldSet surface = io::skin_grid(surface_on_first_rank(stacks));
    if (has_frames()) frames_.add_terrain(static_cast<double>(counts_.frames++), surface);
    if (catalyst_) catalyst_->show_terrain(surface, counts_.calls++);
  }

  // Returns the Catalyst for a fall, whose calls then follow those so far. It may be null.
  io::Catalyst* share_catalyst() {
    if (!catalyst_) return nullptr;
    catalyst_->count_from(counts_.calls);
    return &*catalyst_;
  }
  void reclaim_catalyst() {
    if (catalyst_) counts_.calls = max(counts_.calls, catalyst_->next_call());
  }

  // An erosion that is under way saves its own layer stacks in place of the state's.
  void write_checkpoint(const erosion::Erosion* under_way = nullptr) {
    Snapshot snapshot;
    state_.save(snapshot);
    if (under_way) under_way->save(snapshot);
    const Task task("Writing a checkpoint");
    const Stopwatch writing;
    std::string inputs;
    on_first_rank(ranks_, [&] {
      inputs =
          io::PhysicalInputs(io::case_until(input_, state_.stages_done(), state_.stages_begun()))
              .text();
    });
    ++counts_.checkpoints;
    Counts counts = counts_;
    counts.seconds += context_.clock.seconds();
    snapshot.add_one(kCounts, counts);
    io::Checkpoints(folder() / "checkpoints", inputs, ranks_).add(snapshot, counts_.checkpoints);
    checkpoint_seconds_ = writing.seconds();
  }

  void close(bool finished) {
    const Task task("Writing the results");
    if (finished) write_land();
    report_.finished = finished;
    write_summary();
    if (finished && ranks_.rank() == 0) io::discard_earlier_results(folder());
  }

  // Saves what it can, and returns the error to throw.
  Error save_after_failure(const Error& failure) {
    const bool can_write = failure.failure() != Failure::kCannotWrite;
    std::string message = failure.what();
    if (!message.ends_with('.')) message += '.';
    try {
      // A stage that has begun has a checkpoint of its own.
      if (can_write && !state_.has_begun && state_.stages_done() > 0) {
        state_.current = {};
        write_checkpoint();
        message += " The stages before it are in a checkpoint, from which --restart goes on.";
      }
      report_.error = message;
      write_summary();
    } catch (const Error& error) {
      if (can_write) message += fmt::format(" The state was not saved: {}", error.what());
    }
    return {failure.failure(), message + run_folder_.earlier_results_note()};
  }

 private:
  static constexpr const char* kCounts = "output/land";

  bool has_frames() const {
    return input_.output.frames > 0 ||
           std::ranges::any_of(input_.stages,
                               [](const io::StageEntry& stage) { return stage.frames > 0; });
  }

  std::shared_ptr<landscape::LandSurface> surface_on_first_rank(
      const landscape::LayerStacks& stacks) {
    auto skin = std::make_shared<landscape::LandSurface>();
    on_first_rank(ranks_, [&] { *skin = land_surface_of(stacks, input_.land->settings); });
    return skin;
  }

  void write_land() {
    const landscape::LayerStacks& stacks = state_.stacks;
    const std::filesystem::path last = folder() / "final", maps = folder() / "maps";
    const std::shared_ptr<landscape::LandSurface> skin = surface_on_first_rank(stacks);
    TriangleMesh water;
    on_first_rank(ranks_, [&] {
      io::make_folder(last), io::make_folder(maps);
      io::write_land_maps(maps, stacks, input_.land->settings, state_.baseline, case_.land.site);
      io::write_land_volume(last / "volume.vti", stacks);
      io::write_ply(last / "surface.ply", *skin);
      water = water_of(stacks);
    });
    io::write_land_surface(last / "surface.hdf", skin, case_.land.site, ranks_);
    if (ranks_.any(!water.triangles.empty())) io::write_mesh(last / "water.hdf", water, ranks_);
    if (input_.land->rock_size) write_rocks(last / "rocks.hdf", *input_.land->rock_size);
  }

  void write_rocks(const std::filesystem::path& file, double size) {
    // Deeper rocks are hidden by those above.
    constexpr double kShownDepth = 1.5;
    TriangleMesh mesh;
    on_first_rank(ranks_, [&] {
      const Stopwatch placing;
      const landscape::RockTile tile = landscape::make_rock_tile(input_.run.seed);
      if (const auto rocks = place_rocks(state_.stacks, tile, size, kShownDepth * size)) {
        mesh = mesh_of(*rocks, tile, size);
        report_.rocks_placed = std::ssize(*rocks), report_.placing_seconds = placing.seconds();
      } else {
        context_.warn(
            fmt::format("{} gives over {} rocks, so final/rocks.hdf is left out. Enlarge it",
                        input_.place("land.rocks.size"), landscape::kMostRocks));
      }
    });
    if (ranks_.any(!mesh.triangles.empty())) io::write_mesh(file, mesh, ranks_);
  }

  void write_summary() {
    if (catalyst_) {
      catalyst_->finish();
      report_.script_failures = catalyst_->failures();
    }
    report_.peak_bytes = ranks_.sum(peak_memory());
    report_.seconds = counts_.seconds + context_.clock.seconds();
    on_first_rank(ranks_, [&] {
      io::replace_text(folder() / "volumes.csv", io::volumes_csv(input_, state_.records));
      io::replace_text(
          folder() / "summary.json",
          io::stages_summary(input_, state_.records, state_.stacks, report_, folder()));
    });
  }

  const Context& context_;
  const MpiCommunicator& ranks_;
  const PreparedLand& case_;
  const io::Case& input_;
  StageState& state_;
  RunFolder run_folder_;
  io::Frames frames_;
  std::optional<io::Catalyst> catalyst_;
  io::StagesReport report_;
  double checkpoint_seconds_ = 0;

  struct Counts {
    std::int64_t frames = 0, calls = 0, checkpoints = 0;
    double seconds = 0;  // before a restart

    static void serialize(auto& self, const auto& visit) {
      visit("frames", self.frames);
      visit("calls", self.calls);
      visit("checkpoints", self.checkpoints);
      visit("seconds", self.seconds);
    }
  } counts_;
};

}  // namespace scree::api

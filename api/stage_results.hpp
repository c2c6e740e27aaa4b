// The results' folder of a case with stages: its checkpoints, its frames and its last files.
#pragma once

#include "scree/api/prepared_case.hpp"
#include "scree/api/run_folder.hpp"
#include "scree/api/stage_state.hpp"
#include "scree/io/catalyst/catalyst.hpp"
#include "scree/io/write/frames.hpp"
#include "scree/solver/landscape/layers/land_surface.hpp"

namespace scree::api {

// What is not const is collective, and throws on all ranks alike.
class StageResults {
 public:
  // Makes every check, and changes no file. The arguments outlive it.
  StageResults(const Context& context, const PreparedLand& prepared);

  const std::filesystem::path& folder() const { return folder_; }
  // It is null unless this is a restart.
  const SavedState* restart_checkpoint() const { return run_folder_.restart_checkpoint(); }
  double checkpoint_seconds() const { return checkpoint_seconds_; }
  bool wants_frames() const { return writes_frames_ || catalyst_; }

  void open(const StageState& state);
  // Writes the land as a frame, and gives it to Catalyst.
  void show(const landscape::LayerStacks& stacks);
  // Returns the Catalyst for a fall, whose calls then follow those so far. It may be null.
  io::Catalyst* share_catalyst();
  void reclaim_catalyst();

  void write_checkpoint(const StageState& state, Snapshot snapshot);
  void close(const StageState& state, bool finished);
  // Saves what it can, and returns the error to throw.
  Error save_after_failure(const StageState& state, const Error& failure);

 private:
  void check_restart(const io::CheckpointFile& restart_checkpoint);
  std::shared_ptr<landscape::LandSurface> surface_on_first_rank(
      const landscape::LayerStacks& stacks);
  void write_land(const StageState& state);
  void write_rocks(const landscape::LayerStacks& stacks);
  void write_summary(const StageState& state);

  const Context& context_;
  const PreparedLand& case_;
  const MpiCommunicator& ranks_;
  RunFolder run_folder_;
  std::filesystem::path folder_;
  bool writes_frames_;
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

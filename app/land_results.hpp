// The results' folder of a case with stages: its checkpoints, its frames and its last files.
#pragma once

#include "scree/app/chain_state.hpp"
#include "scree/app/console.hpp"
#include "scree/app/prepared_land.hpp"
#include "scree/app/run_folder.hpp"
#include "scree/io/catalyst/catalyst.hpp"
#include "scree/io/write/frames.hpp"
#include "scree/scree.hpp"
#include "scree/solver/landscape/layers/surface.hpp"

namespace scree::app {

// What is not const is collective, and throws on all ranks alike.
class LandResults {
 public:
  // Makes every check, and changes no file. The arguments outlive it.
  LandResults(const RunOptions& options, const PreparedLand& prepared, const MpiRanks& ranks,
              const Stopwatch& clock, Warn warn);

  const std::filesystem::path& folder() const { return folder_; }
  // Of a restart.
  const Saved* origin() const { return place_.origin(); }
  double checkpoint_seconds() const { return checkpoint_seconds_; }
  bool wants_frames() const { return writes_frames_ || catalyst_; }

  void open(const ChainState& state);
  // As a frame, and to Catalyst.
  void show(const land::Stacks& stacks);
  // For a fall, whose calls then follow those so far. It may be null.
  io::Catalyst* lend_catalyst();
  void take_catalyst_back();

  void write_checkpoint(const ChainState& state, Snapshot snapshot);
  void close(const ChainState& state, bool finished);
  // Saves what it can.
  Error after_saving(const ChainState& state, const Error& failure);

 private:
  void check_origin(const io::CheckpointFile& origin);
  std::shared_ptr<land::Skin> skin_on_first_rank(const land::Stacks& stacks);
  void write_land(const ChainState& state);
  void write_rocks(const land::Stacks& stacks);
  void write_summary(const ChainState& state);

  const PreparedLand& case_;
  const MpiRanks& ranks_;
  const Stopwatch& clock_;
  Warn warn_;
  RunFolder place_;
  std::filesystem::path folder_;
  bool writes_frames_;
  io::Frames frames_;
  std::optional<io::Catalyst> catalyst_;
  io::StagesReport report_;
  double checkpoint_seconds_ = 0;

  struct Counts {
    std::int64_t frames = 0, calls = 0, checkpoints = 0;
    double seconds = 0;  // before a restart

    static void each_saved(auto& self, const auto& visit) {
      visit("frames", self.frames);
      visit("calls", self.calls);
      visit("checkpoints", self.checkpoints);
      visit("seconds", self.seconds);
    }
  } counts_;
};

}  // namespace scree::app

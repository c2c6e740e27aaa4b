// One go at a case with stages, on all the ranks: from its start or a checkpoint, to its end or a
// stop. Every rank holds the whole land.
#pragma once

#include "scree/api/stage_results.hpp"
#include "scree/api/watchdog.hpp"
#include "scree/scree.hpp"
#include "scree/solver/landscape/erosion/erosion.hpp"

namespace scree::api {

// Every method is collective, and throws on all ranks alike.
class StageRunner {
 public:
  // Makes every check that it can, and changes no file. The arguments outlive it.
  StageRunner(const RunOptions& options, io::Case input, const MpiCommunicator& ranks);

  // Returns done or stopped.
  Status execute();

 private:
  const io::Case& input() const { return case_.input; }
  std::size_t index() const { return state_.stages_done(); }
  const io::StageEntry& stage() const { return input().stages[index()]; }
  std::string key() const { return "stage." + std::to_string(index()); }
  std::uint64_t seed() const;
  void say(const std::string& line) const;
  bool wants_stop(double step_seconds) const;

  // These return nothing if they are stopped.
  std::optional<landscape::LayerStacks> run_stage();
  std::optional<landscape::LayerStacks> erode();
  std::optional<landscape::LayerStacks> fall();
  landscape::LayerStacks edit();

  // For work that cannot pause. A stop may end the process during it.
  void run_interruptible(const std::function<void()>& work);
  bool run_stages();
  void save();

  const RunOptions& options_;
  const MpiCommunicator& ranks_;
  Stopwatch clock_;
  Warn warn_;
  std::optional<Interruptible> preparing_{kStoppedBeforeWriting};
  PreparedLand case_;
  StageState state_;
  StageResults results_;
  std::optional<erosion::Erosion> erosion_;  // during such a stage
  Stopwatch since_saving_, stage_clock_;
};

}  // namespace scree::api

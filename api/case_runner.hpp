// One go at a case, on all the ranks: from its start or a checkpoint, to its end or a stop.
#pragma once

#include "scree/api/ensemble_scheduler.hpp"
#include "scree/api/recorded_run.hpp"
#include "scree/api/watchdog.hpp"

namespace scree::api {

// Has this rank been asked to, or would work that ends `seconds` after the start be late?
bool must_stop(const RunOptions& options, double seconds);

// Every method is collective, and throws on all ranks alike.
class CaseRunner {
 public:
  // Makes every check, and changes no file. The arguments outlive it.
  CaseRunner(const RunOptions& options, io::Case input, const MpiCommunicator& ranks,
             io::Catalyst* shared_catalyst = nullptr);

  // Returns done or stopped.
  Status execute();

 private:
  const MpiCommunicator& team() const { return team_ ? *team_ : ranks_; }
  // Work for the first team, which has the job.
  void on_first_team(const std::function<void()>& work) const;
  bool wants_stop(double step_seconds) const;

  const SavedState* inspect_folder(const io::Case& input, const io::Model& model);
  bool run_ensemble();
  void save();
  void report(bool finished) const;

  const RunOptions& options_;
  const MpiCommunicator& ranks_;
  Stopwatch clock_;
  Warn warn_;
  std::optional<Interruptible> preparing_{kStoppedBeforeWriting};
  std::optional<RunFolder> folder_;
  std::string inputs_;  // for the checkpoints, on the first rank
  std::unique_ptr<const PreparedCase> case_;
  std::unique_ptr<MpiCommunicator> team_;  // with several runs
  hazard::Ledger ledger_;
  std::optional<RecordedRun> recorded_;
  bool has_saved_all_ = false;
  double saving_seconds_ = 0;  // that an ensemble's last checkpoint took
};

}  // namespace scree::api

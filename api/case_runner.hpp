// Takes a case from its start or a checkpoint to its end or a stop, and writes its results.
#pragma once

#include "scree/api/recorded_run.hpp"
#include "scree/api/watchdog.hpp"

namespace scree::api {

// Both are collective, return done or stopped, and throw on all ranks alike.
// Reads the case that the options name, and runs it, whatever its kind.
Status run_case(const Context& context);
// For a case with stages. It is in stage_runner.cpp.
Status run_stages(const Context& context, io::Case input);

struct Ending {
  bool is_finished = false;
  bool is_saved = false;  // a checkpoint holds all the runs that are done
};

// For a case without stages. Every method is collective, and throws on all ranks alike.
class CaseRunner {
 public:
  // Makes every check, and changes no file. The context outlives it.
  CaseRunner(const Context& context, io::Case input, io::Catalyst* shared_catalyst = nullptr);

  // Does all the rest.
  Status run();

  const PreparedCase& prepared() const { return *case_; }

  // A caller may instead step a single run itself, between open() and close().
  void open();
  RecordedRun& recorded() { return *recorded_; }
  Status close(Ending end);
  // If the work fails, this adds to the message where any earlier results have been moved.
  void noting_earlier_results(const std::function<void()>& work) const;

 private:
  // Only the first team has the recorded run.
  void on_first_team(const std::function<void()>& work) const;
  const SavedState* inspect_folder(const io::Case& input, const io::LoadedCase& loaded);
  // It is in ensemble.cpp. At the end, the first rank's ledger holds all the runs.
  Ending run_ensemble();

  const Context& context_;
  std::optional<Interruptible> preparing_{kStoppedBeforeWriting};
  std::optional<RunFolder> folder_;
  std::string inputs_;  // for the checkpoints, on the first rank
  std::unique_ptr<const PreparedCase> case_;
  std::unique_ptr<MpiCommunicator> team_;  // only in an ensemble
  hazard::Ledger ledger_;
  std::unique_ptr<RecordedRun> recorded_;
};

}  // namespace scree::api

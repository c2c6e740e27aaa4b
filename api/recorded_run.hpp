// The results, their checkpoints, and the run that is shown in them. With several runs, this is
// the first team's part.
#pragma once

#include "scree/api/prepared_case.hpp"
#include "scree/api/profiler.hpp"
#include "scree/api/run_folder.hpp"
#include "scree/io/catalyst/catalyst.hpp"
#include "scree/io/write/recorder.hpp"
#include "scree/postproc/hazard/ledger.hpp"
#include "scree/scree.hpp"

namespace scree::api {

// What is not const is collective over its ranks, and throws on them alike.
class RecordedRun {
 public:
  // Makes every check, and changes no file. The arguments outlive the job, and `clock` began with
  // it. ParaView starts only once, so a fall among other stages is lent their Catalyst.
  // `inputs` is the text for its checkpoints.
  RecordedRun(const RunOptions& options, const PreparedCase& prepared, const RunFolder& folder,
              std::string inputs, const MpiCommunicator& ranks, hazard::Ledger& ledger,
              const Stopwatch& clock, Warn warn, io::Catalyst* shared_catalyst);

  // Once the folder is open.
  void open(int all_ranks);
  // Steps the shown run until it ends, which makes this true, or until `must_stop` says so. That is
  // told how long the last step took.
  bool show(const std::function<bool(double)>& must_stop);
  // On the first rank only: the rows of further runs.
  void append(const io::TableRows& rows) { recorder_->append(rows); }
  void account(const Profiler::Teams& teams) { profiler_->account(teams); }
  void write_checkpoint();
  void close(bool finished);
  // Writes the summary of an ensemble in which a run has failed, and throws.
  [[noreturn]] void fail(const Error& failure);

  // The first run that is neither done nor the job's own.
  std::int64_t next_run() const;
  bool is_restart() const { return restarted_at_.has_value(); }
  double checkpoint_seconds() const { return checkpoint_seconds_; }
  std::string closing_message(bool finished) const;
  std::string earlier_results_note() const;

 private:
  bool is_first() const { return ranks_.rank() == 0; }
  bool is_ensemble() const { return input_.ensemble.runs > 1; }
  // Any other is run again in its turn, so that the tables are in order.
  bool shown_run_counts() const { return input_.ensemble.show == 0; }
  void say(const std::string& line) const;

  // How far it has come, as "2.5 s" or "run 40 of 100".
  std::string progress_text() const;

  void restore_ledger();
  void step_to_end(const std::function<bool(double)>& must_stop);
  void take_events();
  void end_shown_run();
  Snapshot snapshot();
  void write_hazard_results() const;
  Error save_after_failure(const Error& failure);
  void write_summary(bool finished, const std::optional<std::string>& error);

  const RunOptions& options_;
  const PreparedCase& case_;
  const io::Case& input_;
  const Scene& scene_;
  const MpiCommunicator& ranks_;
  hazard::Ledger& ledger_;
  const Stopwatch& clock_;
  Warn warn_;
  std::filesystem::path folder_;

  io::Checkpoints checkpoints_;
  const io::CheckpointFile* restart_;  // of a restart, until it has been read
  std::optional<double> restarted_at_;
  double checkpoint_seconds_;  // that the last took to write or read

  std::optional<Simulation> simulation_;
  std::optional<io::Catalyst> own_catalyst_;
  io::Catalyst* catalyst_;
  std::optional<io::Recorder> recorder_;
  std::optional<Profiler> profiler_;
};

}  // namespace scree::api

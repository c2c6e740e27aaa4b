// The run that the results show in full, with its tables, frames and checkpoints. In an ensemble it
// belongs to the first team, which also writes the other runs' rows through it.
#pragma once

#include "scree/api/prepared_case.hpp"
#include "scree/api/profiler.hpp"
#include "scree/api/run_folder.hpp"
#include "scree/io/catalyst/catalyst.hpp"
#include "scree/io/write/recorder.hpp"
#include "scree/postproc/hazard/ledger.hpp"

namespace scree::api {

// What is not const is collective over the team, and throws on all its ranks alike.
class RecordedRun {
 public:
  // Makes every check, and changes no file. The arguments outlive it, but for the folder. `inputs`
  // is the text for its checkpoints. ParaView can start only once, so a fall is given the Catalyst
  // of its stages.
  RecordedRun(const Context& context, const PreparedCase& prepared, const RunFolder& folder,
              std::string inputs, const MpiCommunicator& team, hazard::Ledger& ledger,
              io::Catalyst* shared_catalyst);

  // Something else that follows the run, and keeps its state in the checkpoints.
  struct Watcher {
    std::function<void(const Simulation&)> look;  // after each step
    std::function<void(Snapshot&)> save;
    std::function<void(const SavedState&)> restore;
  };
  // Before open().
  void watch(Watcher watcher);

  // Begins or resumes the results, once the folder is open.
  void open();

  // It is collective, and is told how many seconds the last step took.
  using MustStop = std::function<bool(double)>;
  // Writes the records that are due, and takes a step. Returns false if `must_stop` says so.
  bool step(const MustStop& must_stop);
  // Records the last state, with a checkpoint if the run is not finished. Returns whether it is.
  bool end();
  // Does both, to the end or to a stop.
  bool run_to_end(const MustStop& must_stop);

  // Writes the rows of an ensemble's other runs. It is for the first rank only.
  void append(const io::TableRows& rows) { recorder_->append(rows); }
  void account(const Profiler::Teams& teams) { profiler_->account(teams); }
  void write_checkpoint();
  void close(bool finished);
  // Writes the summary of an ensemble in which a run has failed, and throws.
  [[noreturn]] void fail(const Error& failure);

  Simulation& simulation() { return *simulation_; }
  // The first run of an ensemble that is neither done nor this one.
  std::int64_t next_run() const;
  bool is_restart() const { return restarted_at_.has_value(); }
  double checkpoint_seconds() const { return checkpoint_seconds_; }
  // Tells the user how the case has ended. It is for the first rank only.
  void print_outcome(bool finished) const;

 private:
  bool is_first() const { return ranks_.rank() == 0; }
  bool is_ensemble() const { return input_.ensemble.runs > 1; }
  // A shown run other than the first is run again in its turn, so that the tables are in order.
  bool shown_run_counts() const { return input_.ensemble.show == 0; }

  // How far it has come, as "2.5 s" or "run 40 of 100".
  std::string progress_text() const;

  // Saves what it can if the work throws.
  void guarded(const std::function<void()>& work);
  void take_events();
  void record_last_state();
  Snapshot snapshot();
  void write_hazard_results() const;
  void write_summary(bool finished, const std::optional<std::string>& error);

  const Context& context_;
  const PreparedCase& case_;
  const io::Case& input_;
  const Scene& scene_;
  const MpiCommunicator& ranks_;
  hazard::Ledger& ledger_;
  std::filesystem::path folder_;

  io::Checkpoints checkpoints_;
  Schedule checkpoint_schedule_;
  const io::CheckpointFile* restart_;  // the checkpoint of a restart, until it has been read
  std::optional<double> restarted_at_;
  double checkpoint_seconds_;  // that the last took to write or read

  std::optional<Simulation> simulation_;
  std::optional<io::Catalyst> own_catalyst_;
  io::Catalyst* catalyst_;
  std::optional<io::Recorder> recorder_;
  std::optional<Profiler> profiler_;
  std::optional<Watcher> watcher_;
};

}  // namespace scree::api

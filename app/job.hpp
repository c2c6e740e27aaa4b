// One go at a case, on all the ranks: from its start or a checkpoint, to its end or a stop.
#pragma once

#include "scree/app/meter.hpp"
#include "scree/app/prepared_case.hpp"
#include "scree/io/catalyst/catalyst.hpp"
#include "scree/io/checkpoint/checkpoints.hpp"
#include "scree/io/write/folder_lock.hpp"
#include "scree/io/write/recorder.hpp"
#include "scree/scree.hpp"

namespace scree::app {

// Every method is collective, and throws on all ranks alike.
class Job {
 public:
  // Makes every check, and changes no file. The arguments outlive the job.
  Job(const RunOptions& options, const MpiRanks& ranks);

  // Returns done or stopped.
  Status carry_out();

 private:
  bool is_first() const { return ranks_.rank() == 0; }
  void say(const std::string& line) const;

  void inspect_folder();
  void open_results();
  void step_to_end();
  bool must_stop(double step_seconds) const;
  Snapshot snapshot();
  void write_checkpoint();
  void close_results();
  Error after_saving(const Error& failure);
  void write_summary(const std::optional<std::string>& error);
  std::string earlier_results_note() const;

  const RunOptions& options_;
  const MpiRanks& ranks_;
  Stopwatch clock_;
  Warn warn_;
  PreparedCase case_;
  std::filesystem::path folder_;
  std::optional<io::FolderLock> lock_;  // on the first rank

  std::optional<io::Checkpoints> checkpoints_;
  std::unique_ptr<io::CheckpointFile> origin_;  // of a restart, until it has been read
  std::optional<double> restarted_at_;
  double checkpoint_seconds_ = 0;  // that the last took to write or read

  std::optional<Simulation> simulation_;
  std::optional<io::Catalyst> catalyst_;
  std::optional<io::Recorder> recorder_;
  std::optional<Meter> meter_;
};

}  // namespace scree::app

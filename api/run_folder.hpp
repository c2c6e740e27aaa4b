// A run's folder, with or without stages: its lock, its checks, and the checkpoint of a restart.
#pragma once

#include "scree/api/context.hpp"
#include "scree/io/case/case.hpp"
#include "scree/io/checkpoint/checkpoints.hpp"
#include "scree/io/write/folder_lock.hpp"
#include "scree/io/write/result_folder.hpp"

namespace scree::api {

// Reads the case of a run. At a restart, it lets pass what an earlier release accepted.
io::Case read_case_to_run(const RunOptions& options);

// What is not const is collective, and throws on all ranks alike.
class RunFolder {
 public:
  // Bad input if the run may not write there. Changes no file. The arguments outlive it.
  RunFolder(const Context& context, const io::Case& input, bool has_maps);

  const std::filesystem::path& path() const { return path_; }
  // Null, unless the run goes on from a checkpoint.
  const io::CheckpointFile* restart_checkpoint() const { return restart_.get(); }
  double reading_seconds() const { return reading_seconds_; }

  // Makes way for the results, and writes case.toml.
  void open();
  void close_checkpoint() { restart_.reset(); }
  // Collective. A sentence on where earlier results have been moved, to end an error with.
  std::string earlier_results_note() const {
    return ranks_.broadcast(ranks_.rank() == 0 ? io::earlier_results_note(path_) : "", 0);
  }

 private:
  void check_falls() const;

  const io::Case& input_;
  const MpiCommunicator& ranks_;
  std::filesystem::path path_;
  // On the first rank.
  io::RunFiles files_;
  std::optional<io::FolderLock> lock_;
  std::optional<io::ResultFolder> results_;

  io::Checkpoints found_;
  std::unique_ptr<io::CheckpointFile> restart_;
  double reading_seconds_ = 0;
};

}  // namespace scree::api

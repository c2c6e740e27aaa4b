// The checkpoints of one run, of which the last two are kept. Every call is collective.
#pragma once

#include "scree/io/checkpoint/checkpoint_file.hpp"
#include "scree/solver/core/errors.hpp"

namespace scree::io {

class Checkpoints {
 public:
  // `inputs` is needed on the first rank only. The ranks outlive this.
  Checkpoints(std::filesystem::path folder, std::string inputs, const MpiCommunicator& ranks)
      : folder_(std::move(folder)), inputs_(std::move(inputs)), ranks_(ranks) {}

  // Not collective.
  static bool any_in(const std::filesystem::path& folder);

  // Null if there are none, and bad input if all are damaged. Changes nothing.
  std::unique_ptr<CheckpointFile> newest_intact(const Warn& warn);
  // Renames those that were found damaged, so that they never count as one of the last two.
  void set_damaged_aside();

  void add(const Snapshot& snapshot, std::int64_t step);
  // The state of a run that has failed, to be looked into. No restart uses it.
  std::filesystem::path add_failure(const Snapshot& snapshot);

 private:
  std::vector<std::filesystem::path> newest_first() const;
  void write(const std::filesystem::path& file, const Snapshot& snapshot);

  std::filesystem::path folder_;
  std::string inputs_;
  const MpiCommunicator& ranks_;
  std::vector<std::filesystem::path> damaged_;
};

}  // namespace scree::io

// One checkpoint: an HDF5 file of named tables, each with a checksum.
#pragma once

#include <filesystem>
#include <optional>

#include "scree/solver/core/saved_state.hpp"
#include "scree/solver/parallel/mpi_communicator.hpp"

namespace scree::io {

// Raise it when a table changes its meaning, and keep reading the earlier ones.
inline constexpr int kCheckpointFormat = 2;

// Collective. `inputs` is text that says what was simulated.
void write_checkpoint(const std::filesystem::path& file, const Snapshot& snapshot,
                      const std::string& inputs, const MpiCommunicator& ranks);

// Each rank opens the file on its own, so a rank that meets damage keeps no other waiting.
class CheckpointFile final : public SavedState {
 public:
  explicit CheckpointFile(std::filesystem::path file);
  ~CheckpointFile() override;
  CheckpointFile(const CheckpointFile&) = delete;
  CheckpointFile& operator=(const CheckpointFile&) = delete;

  const std::filesystem::path& path() const { return path_; }

  // Collective. Reads all of it, and says what is wrong, if anything. A later format is bad input.
  std::optional<std::string> damage(const Communicator& ranks) const;

  std::string inputs() const;
  std::int64_t rows(const std::string& name) const override;
  std::vector<double> read(const std::string& name, int columns,
                           std::span<const RowRange> ranges) const override;

 private:
  struct Contents;
  std::filesystem::path path_;
  std::unique_ptr<Contents> contents_;
};

}  // namespace scree::io

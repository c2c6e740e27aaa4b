// The folder of a run's results, and the care of what was there before. For one rank only.
#pragma once

#include <optional>

#include "scree/io/write/own_files.hpp"
#include "scree/solver/core/errors.hpp"

namespace scree::io {

// Whether a case.toml is as a run wrote it.
bool has_stamp(const std::filesystem::path& file);

struct RunFiles {
  std::vector<std::string> names;             // from result_names()
  std::vector<std::filesystem::path> inputs;  // from input_files()
  bool overwrite = false, restart = false;
  // The case is the folder's own case.toml, which therefore stays as it is.
  bool keeps_case = false;
};

// While it lives, it guards and records what is written there.
class ResultFolder {
 public:
  // Bad input if the run would replace results without leave, a user's file, or one that it reads.
  // Changes nothing.
  ResultFolder(const std::filesystem::path& folder, const RunFiles& run);

  // For a restart that finds no checkpoint. Bad input, unless a run was killed here or may be
  // replaced.
  void require_leave_to_begin(bool overwrite, const Warn& warn) const;

  // Moves the earlier results aside, and writes case.toml.
  void start(const std::string& resolved_case);
  // For a restart: clears away what told of the run's end, and writes case.toml.
  void resume(const std::string& resolved_case, bool several_runs);

 private:
  void write_case(const std::string& resolved_case) const;

  OwnFiles files_;
  bool keeps_case_;
};

// Bad input if a run may not write there.
inline void check_result_folder(const std::filesystem::path& folder, const RunFiles& run) {
  const ResultFolder checked(folder, run);
}

// A sentence that says where results have been moved aside, to end an error with. Empty if none
// have. Each run that fails leaves one more such folder.
std::string earlier_results_note(const std::filesystem::path& folder);

// Deletes the results that were moved aside, once the new ones are complete.
void discard_earlier_results(const std::filesystem::path& folder);

}  // namespace scree::io

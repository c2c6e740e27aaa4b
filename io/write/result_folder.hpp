// The folder of a run's results, and the care of what was there before. For one rank only.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "scree/solver/errors.hpp"

namespace scree::io {

// Whether a case.toml is as a run wrote it.
bool has_stamp(const std::filesystem::path& file);

// Bad input if a run would replace results without leave, or a case.toml that is the user's own.
// Changes nothing.
void check_result_folder(const std::filesystem::path& folder, bool overwrite);

// Bad input if the file is one of the results that a run in the folder would replace.
void require_outside_results(const std::filesystem::path& file,
                             const std::filesystem::path& folder);

// For a restart that finds no checkpoint. Bad input, unless a run was killed here or may be
// replaced.
void require_leave_to_begin(const std::filesystem::path& folder, bool overwrite, const Warn& warn);

// Moves the results in the folder aside, and writes its case.toml.
void start_results(const std::filesystem::path& folder, const std::string& resolved_case);
// For a restart: clears away what told of the run's end, and writes its case.toml.
void continue_results(const std::filesystem::path& folder, const std::string& resolved_case,
                      bool several_runs);

// Makes the results' catalyst/. One that was there already is the user's, and is never removed.
void make_script_folder(const std::filesystem::path& folder);

// Where results have been moved aside, oldest first. Each run that fails leaves one more.
std::vector<std::filesystem::path> earlier_results(const std::filesystem::path& folder);
// A sentence that names those, to end an error with. Empty if there are none.
std::string earlier_results_note(const std::filesystem::path& folder);

// For when the new results are complete.
void discard_earlier_results(const std::filesystem::path& folder);

}  // namespace scree::io

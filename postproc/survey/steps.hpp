// What each command of `scree survey` does, from its files to its folder of results.
#pragma once

#include <filesystem>

#include "scree/survey/workers.hpp"

namespace scree::io {
struct Survey;
}

namespace scree::survey {

enum class Step { kClean, kAlign, kChange, kMesh, kRock, kJoints, kCase };

// Bad input if the folder holds results that may not be replaced, or if those include an input.
void check_folder(const std::filesystem::path& folder, const io::Survey& input, bool overwrite);

// Earlier results stay until the new ones are whole.
void carry_out(Step step, const io::Survey& input, const std::filesystem::path& folder,
               bool overwrite, const Workers& workers);

// Scans the end of a run as the survey's cliff was scanned, and writes comparison.json and
// zone_change.csv into the survey's folder. It needs Kokkos.
void compare(const std::filesystem::path& folder, const std::filesystem::path& results,
             const Workers& workers);

}  // namespace scree::survey

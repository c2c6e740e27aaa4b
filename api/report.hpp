#pragma once

#include <filesystem>

#include "scree/solver/core/errors.hpp"

namespace scree::api {

// Writes report.html into the folder of a run, a study or a validation. It is for one process, and
// needs no MPI. Kokkos starts only once, so to report on several runs, hold a KokkosSession.
void write_report(const std::filesystem::path& folder);
// A compute node need not be able to draw, so that is only a warning.
void try_to_write_report(const std::filesystem::path& folder, const Warn& warn);

// scree report. Returns the exit status.
int make_report(const std::filesystem::path& folder);

}  // namespace scree::api

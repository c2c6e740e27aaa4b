// Work that is built on runs: studies, validation, element tests and reports. It needs libraries
// that the library for other programs does without.
#pragma once

#include <optional>

#include "scree/api/context.hpp"
#include "scree/survey/workers.hpp"

namespace scree::api {

// Collective. Checks the study that the options name, runs its samples, and writes their summary.
Status run_study(const Context& context);
// Checks the study, and returns its ranks. If none are wanted, it takes as many as there is room
// for.
int ranks_for_study(const RunOptions& options, int wanted);

struct ValidationChoice {
  std::vector<std::string> names;
  bool is_full = false;
};
// Collective. Runs the validation cases, and compares them with their observations.
Status run_validation(const ValidationChoice& choice, const Context& context);
// Checks the names, and returns the ranks as for a study.
int ranks_for_validation(const ValidationChoice& choice, int wanted);

// What is not given has a default that follows from the case.
struct ConvergenceChoice {
  std::optional<double> ratio;   // of one cell to the next
  std::optional<int> finer;      // how many of the three are finer than the case's
  std::optional<double> window;  // s, over which the forces on blocks are averaged
};
// Collective. Runs the case on three cells, and estimates the error of each result.
Status run_convergence(const ConvergenceChoice& choice, const Context& context);
// Checks the case, and returns the ranks as for its finest run.
int ranks_for_convergence(const ConvergenceChoice& choice, const RunOptions& options, int wanted);

// The rest are for one process, and need no MPI.

// Runs the element tests of the case file, and writes their results.
void run_element_tests(const RunOptions& options);

// As survey::compare, with care for the user's files in the folder.
void compare_with_run(const std::filesystem::path& folder, const std::filesystem::path& results,
                      const survey::Workers& workers);

// Writes the report of a run, a study, a survey, a validation or element tests into its folder, and
// returns its path. It needs Kokkos for a run.
std::filesystem::path write_report(const std::filesystem::path& folder);
// A compute node need not be able to draw, so here a failure is only a warning.
void try_to_write_report(const std::filesystem::path& folder, const Warn& warn);

// A file or folder that comes with the program, by its path in the source tree. It is bad input if
// that is missing.
std::filesystem::path data_file(const std::filesystem::path& name);

}  // namespace scree::api

// What every long job is given: its options, its ranks, its wall clock and its way to the user.
#pragma once

#include "scree/api/console.hpp"
#include "scree/scree.hpp"
#include "scree/solver/parallel/mpi_communicator.hpp"

namespace scree::api {

static_assert(static_cast<Status>(Failure::kBadInput) == Status::kBadInput &&
              static_cast<Status>(Failure::kNumerical) == Status::kNumericalFailure &&
              static_cast<Status>(Failure::kCannotWrite) == Status::kCannotWrite);

// No function here is collective.
struct Context {
  RunOptions options;
  const MpiCommunicator& ranks;
  Stopwatch clock;
  Warn warn = ranks.rank() == 0 ? warning_printer() : ignore_warning;

  bool prints() const { return ranks.rank() == 0 && !options.quiet; }
  void say(const std::string& line) const {
    if (prints()) print(line + "\n");
  }

  // Whether this rank has been asked to stop, or work of so many more seconds would end too late.
  bool wants_stop(double seconds_ahead = 0) const {
    return (options.wall_limit > 0 && clock.seconds() + seconds_ahead >= options.wall_limit) ||
           (options.stop_requested && options.stop_requested());
  }

  // For a job within this one, which must stop when this one must.
  Context nested(RunOptions inner) const {
    inner.stop_requested = options.stop_requested;
    if (options.wall_limit > 0)
      inner.wall_limit = std::max(options.wall_limit - clock.seconds(), 1e-9);
    return {std::move(inner), ranks};
  }
};

inline std::filesystem::path results_folder(const RunOptions& options, const std::string& name) {
  return options.folder.empty() ? std::filesystem::path("results") / name : options.folder;
}

// Turns an Error that the work throws into an outcome.
inline RunOutcome outcome_of(const std::function<Status()>& work) {
  try {
    return {work()};
  } catch (const Error& error) {
    return {static_cast<Status>(error.failure()), error.what()};
  }
}

}  // namespace scree::api

// Runs Scree's cases from another program. This is the only public header.
#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <vector>

namespace scree {

// As for `scree run`.
struct RunOptions {
  std::filesystem::path case_file;    // or a folder with a case.toml
  std::vector<std::string> settings;  // each "dotted.key=value"
  std::filesystem::path folder;       // for the results; if empty, results/<name of the case>
  bool overwrite = false;
  bool restart = false;
  double wall_limit = 0;  // s from the call, by which to have stopped with a checkpoint; 0 is none
  // Asked on each rank after each step. If any says true, the run stops with a checkpoint.
  std::function<bool()> stop_requested;
  bool quiet = false;  // print warnings only
};

// The values are the exit statuses of `scree run`.
enum class Status {
  kDone = 0,
  kBadInput = 2,
  kNumericalFailure = 3,
  kCannotWrite = 4,
  kStopped = 75,  // early, with a checkpoint
};

struct RunOutcome {
  Status status = Status::kDone;
  std::string error;  // the cause and the cure of a failure, the same on every rank
};

// Starts MPI, PETSc and Kokkos unless they are running, and ends those that it started. They cannot
// start twice, so make one session and run every case in it.
class Session {
 public:
  Session();
  ~Session();
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;

  int rank() const;
  int ranks() const;

  // On all the ranks of the MPI job, which must all call it. An exception means that this rank
  // alone has failed, for want of memory say, and the job must be aborted.
  RunOutcome run(const RunOptions& options) const;

 private:
  struct Libraries;
  std::unique_ptr<Libraries> libraries_;
};

// As "scree 0.1.0 (Kokkos 3.4.1 Serial)".
std::string version();

}  // namespace scree

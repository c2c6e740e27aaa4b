// Runs Scree's cases from another program. This is the only public header.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <stdexcept>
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

// A communicator, as MPI_Comm_c2f() or mpi4py's py2f() gives it. This header then needs no mpi.h.
struct MpiHandle {
  int fortran;
};

// Starts MPI, PETSc and Kokkos unless they are running, and ends those that it started. They cannot
// start twice, so the first session must outlive all others, and every Run.
class Session {
 public:
  // On all the ranks of the MPI job.
  Session();
  // On the ranks of a communicator, which alone call it. It must outlive the session.
  explicit Session(MpiHandle communicator);
  ~Session();
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;

  int rank() const;
  int ranks() const;

  // Runs a case of any kind to its end, as `scree run` does. All the session's ranks must call it.
  // An exception means that this rank alone has failed, for want of memory say, and the job must be
  // aborted.
  RunOutcome run(const RunOptions& options) const;

 private:
  friend class Run;
  struct Libraries;
  std::unique_ptr<Libraries> libraries_;
};

// What a Run throws, on all its ranks alike. The message gives the cause and the cure.
class RunError : public std::runtime_error {
 public:
  RunError(Status status, const std::string& message) : runtime_error(message), status_(status) {}
  Status status() const { return status_; }

 private:
  Status status_;
};

// One quantity of a channel, in SI units and the case's coordinates.
struct FieldInfo {
  std::string name;
  int components = 1;  // numbers in each row
  bool is_integer = false;
  bool is_writable = false;
};

enum class Output {
  kFolder,  // the results that `scree run` writes
  kNone,    // no file at all
};

// A run that the caller steps. Unless its state is set, it has the same bits as `scree run`,
// whatever is read on the way. All the session's ranks must make the same calls. Only time(),
// last_dt(), steps(), finished() and channels() may be called on one rank alone.
class Run {
 public:
  // Reads and checks the case, and places its matter. A case with stages or with several runs is
  // refused. The session must outlive this.
  Run(const Session& session, const RunOptions& options, Output output = Output::kFolder);
  ~Run();
  Run(const Run&) = delete;
  Run& operator=(const Run&) = delete;

  double time() const;     // s
  double last_dt() const;  // s; 0 before the first step
  std::int64_t steps() const;
  // The duration is over, or everything is at rest and the case stops at rest.
  bool finished() const;
  // Those that the case has, of "blocks", "points", "grains" and the others in the results.
  std::vector<std::string> channels() const;

  // Takes a step unless the run is finished, and returns whether it did. After a failure the state
  // can still be read.
  bool step();
  // Steps until `time` is within half a step or past, since cutting a step would change the result.
  // It returns false if the run finishes first, or the options' stop_requested or wall_limit stops
  // it.
  bool run_until(double time);

  std::vector<FieldInfo> fields(const std::string& channel) const;
  // A copy of this rank's rows, one after another. Their order holds until the next step, and the
  // field "id" tells them apart.
  std::vector<double> get(const std::string& channel, const std::string& field) const;
  // Takes all those rows. The ones that differ take effect at the next step, and wake if they
  // sleep. If it throws, nothing has changed.
  void set(const std::string& channel, const std::string& field, const std::vector<double>& values);

  // One from which a restart goes on. It needs Output::kFolder.
  void write_checkpoint();
  // Ends the run and completes its results. If it is not finished, it is stopped with a checkpoint.
  // The state can then still be read. Without this call, the results are as after a kill.
  Status close();

 private:
  struct State;
  std::unique_ptr<State> state_;
};

// As "scree 0.1.0 (Kokkos 3.4.1 Serial)".
std::string version();

}  // namespace scree

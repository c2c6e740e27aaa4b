// Launchers are tuned through the environment: other makes of MPI ignore what they do not know,
// which they would not do with an option.
#include "scree/app/launch.hpp"

#include <fcntl.h>
#include <fmt/format.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <atomic>
#include <csignal>
#include <cstring>
#include <ctime>
#include <fstream>

#include "scree/api/launcher.hpp"
#include "scree/api/resources.hpp"
#include "scree/api/watchdog.hpp"

namespace scree::app {
namespace {

using api::is_set;
using api::kLaunched;

// These ask a run to stop with a checkpoint.
constexpr int kSignals[] = {SIGTERM, SIGINT, SIGUSR1};

std::atomic<bool> signalled = false;
std::atomic<double> first_interrupt = 0;  // s

void note_signal(int signal) {
  signalled = true;
  if (signal != SIGINT) return;
  timespec clock{};
  clock_gettime(CLOCK_MONOTONIC, &clock);
  const double now = static_cast<double>(clock.tv_sec) + 1e-9 * static_cast<double>(clock.tv_nsec);
  if (first_interrupt == 0) first_interrupt = now;
  // One interrupt can arrive twice: for the process, and for its group.
  if (now - first_interrupt < 1) return;
  std::signal(SIGINT, SIG_DFL);
  std::raise(SIGINT);
}

sigset_t stop_signals() {
  sigset_t set;
  sigemptyset(&set);
  for (const int signal : kSignals) sigaddset(&set, signal);
  return set;
}

// From now on the signals only set a flag. A further SIGINT, a second or more after the first, ends
// the process at once.
void catch_stop_signals() {
  struct sigaction action{};
  action.sa_handler = note_signal;
  action.sa_flags = SA_RESTART;
  for (const int signal : kSignals) sigaction(signal, &action, nullptr);
  const sigset_t set = stop_signals();
  sigprocmask(SIG_UNBLOCK, &set, nullptr);
}

// Sets an environment variable, unless the user has set it.
void set_default(const char* variable, const char* value) { setenv(variable, value, 0); }

// The environment would outrank the user's own file of Open MPI settings.
bool user_chose_network() {
  const char* home = std::getenv("HOME");
  std::error_code ignored;
  return is_set("OMPI_MCA_pml") || is_set("OMPI_MCA_mtl") || is_set("OMPI_MCA_btl") ||
         (home != nullptr &&
          std::filesystem::exists(fmt::format("{}/.openmpi/mca-params.conf", home), ignored));
}

// Probing for network fabrics takes longer than many a run.
void use_transports(const char* names) {
  if (user_chose_network()) return;
  set_default("OMPI_MCA_pml", "ob1");
  set_default("OMPI_MCA_btl", names);
}

// Otherwise hwloc tries every X display on the machine for a GPU, and prints each refusal.
void leave_displays_alone() { set_default("HWLOC_COMPONENTS", "-gl"); }

// With an OpenMP backend, each rank would otherwise start a thread for every core. Where there are
// too few cores, whatever waits must not spin.
void share_cores(int ranks) {
  const bool chosen = is_set("OMP_NUM_THREADS");
  const int threads =
      chosen ? api::number_in("OMP_NUM_THREADS") : std::max(api::usable_cores() / ranks, 1);
  if (!chosen) set_default("KOKKOS_NUM_THREADS", std::to_string(threads).c_str());
  if (static_cast<double>(ranks) * threads <= api::usable_cores()) return;
  set_default("OMPI_MCA_mpi_yield_when_idle", "1");
  set_default("MPIR_CVAR_ENABLE_HEAVY_YIELD", "1");
  set_default("OMP_WAIT_POLICY", "passive");
}

// In a batch job, the launcher may spread the ranks over several machines.
bool in_batch_job() {
  return std::ranges::any_of(std::array{"SLURM_JOB_ID", "PBS_JOBID", "LSB_JOBID", "PE_HOSTFILE"},
                             is_set);
}

void prepare_launcher(int ranks) {
  leave_displays_alone();
  set_default("OMPI_ALLOW_RUN_AS_ROOT", "1");
  set_default("OMPI_ALLOW_RUN_AS_ROOT_CONFIRM", "1");
  set_default("OMPI_MCA_rmaps_base_oversubscribe", "1");
  set_default("PRTE_MCA_rmaps_default_mapping_policy", ":oversubscribe");
  // After an error, the launcher should neither print a banner nor wait.
  set_default("OMPI_MCA_orte_execute_quiet", "1");
  set_default("OMPI_MCA_odls_base_sigkill_timeout", "0");
  if (in_batch_job()) return;
  share_cores(ranks);
  use_transports("self,vader");
  // Binding would ignore the affinity mask, and put two runs on the same cores.
  set_default("OMPI_MCA_hwloc_base_binding_policy", "none");
  set_default("PRTE_MCA_hwloc_default_binding_policy", "none");
}

std::string uncaught_message() {
  try {
    if (const auto exception = std::current_exception()) std::rethrow_exception(exception);
  } catch (const std::bad_alloc&) {
    return "out of memory. See with scree check what takes the most, or use a machine with more.";
  } catch (const std::exception& exception) {
    return fmt::format("unexpected failure: {}", exception.what());
  } catch (...) {
    return "unexpected failure of an unknown kind";
  }
  return "unexpected failure";
}

// Spares a process that is on its own the slow parts of starting MPI.
void prepare_single_rank() {
  share_cores(1);
  leave_displays_alone();

  // Otherwise Open MPI starts a daemon, in case this process should spawn others.
  set_default("OMPI_MCA_ess_singleton_isolated", "1");
  // All such processes would share one folder, which the first to end removes under the others.
  std::error_code error;
  const std::filesystem::path temporary = std::filesystem::temp_directory_path(error);
  if (!error)
    set_default("OMPI_MCA_orte_top_session_dir",
                (temporary / fmt::format("scree-mpi-{}", getpid())).c_str());
  use_transports("self");
  // MPICH would set up UCX's shared memory and networks.
  set_default("UCX_TLS", "self");
}

// Whether launch() has passed on a stop. Only the first rank hears of it.
bool stop_relayed() {
  static const bool launched = is_set(kLaunched);
  pollfd input{.fd = STDIN_FILENO, .events = POLLIN};
  char letter = 0;
  return launched && poll(&input, 1, 0) == 1 && read(STDIN_FILENO, &letter, 1) == 1;
}

// Open MPI 5 prints a banner if a rank exits with any status but 0, and no setting stops that. So
// the ranks leave their status in a file in the memory of launch(), whose path is in this variable.
constexpr const char* kStatusFile = "SCREE_STATUS_FILE";

// Returns the status with which to exit. A rank on another machine does not find the file.
int hand_over(Status status) {
  const char* file = std::getenv(kStatusFile);
  std::error_code ignored;
  const bool is_handed_over =
      file != nullptr &&
      std::filesystem::read_symlink(file, ignored).string().find(kStatusFile) !=
          std::string::npos &&
      std::ofstream(file, std::ios::app).put(static_cast<char>(status)).flush();
  return is_handed_over ? 0 : static_cast<int>(status);
}

std::string cannot_start(const std::string& program) {
  return fmt::format("cannot start {} ({}). Use -n 1, or run scree under your own mpirun.", program,
                     std::strerror(errno));
}

[[noreturn]] void exec_child(std::vector<std::string>& command, int input) {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  dup2(input, STDIN_FILENO);
  std::vector<char*> words(command.size() + 1, nullptr);
  std::ranges::transform(command, words.begin(), [](std::string& word) { return word.data(); });
  execvp(words[0], words.data());
  api::print_error(cannot_start(command[0]));
  _exit(static_cast<int>(Failure::kBadInput));
}

// Runs the command as a child that dies with this process, and returns its exit status.
int supervise(std::vector<std::string> command) {
  // The child keeps the stop signals blocked. Here they arrive only while this process waits.
  sigset_t blocked = stop_signals(), unblocked;
  sigaddset(&blocked, SIGCHLD);
  sigprocmask(SIG_BLOCK, &blocked, &unblocked);
  sigdelset(&unblocked, SIGCHLD);
  std::signal(SIGCHLD, [](int) {});

  int pipe[2] = {};
  const pid_t child = pipe2(pipe, O_CLOEXEC) == 0 ? fork() : -1;
  if (child < 0) throw bad_input(cannot_start(command[0]));
  if (child == 0) {
    sigset_t only_stops = stop_signals();
    sigprocmask(SIG_SETMASK, &only_stops, nullptr);
    exec_child(command, pipe[0]);
  }

  int status = 0;
  for (bool relayed = false; waitpid(child, &status, WNOHANG) == 0; sigsuspend(&unblocked)) {
    if (signalled && !relayed) relayed = write(pipe[1], "\n", 1) == 1;
  }
  return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

// Has the MPI launcher run the program with these arguments, and returns the exit status.
//
// A launcher answers SIGTERM and SIGINT by killing its ranks, too soon for a checkpoint. So it
// never gets them. Instead a line goes to its standard input, which it hands to the first rank.
int launch(int ranks, const std::vector<std::string>& arguments) {
  prepare_launcher(ranks);
  setenv(kLaunched, api::output_is_terminal() ? "terminal" : "log", 1);
  std::vector<std::string> words{SCREE_MPIEXEC, SCREE_MPIEXEC_RANKS_FLAG, std::to_string(ranks),
                                 std::filesystem::read_symlink("/proc/self/exe").string()};
  words.insert(words.end(), arguments.begin(), arguments.end());
  const int statuses = memfd_create(kStatusFile, MFD_CLOEXEC);
  setenv(kStatusFile, fmt::format("/proc/{}/fd/{}", getpid(), statuses).c_str(), 1);
  int status = supervise(words);
  for (unsigned char each = 0; status == 0 && read(statuses, &each, 1) == 1;) status = each;
  close(statuses);
  unsetenv(kStatusFile);
  return status;
}

}  // namespace

int run_as_child(int ranks, const std::vector<std::string>& arguments) {
  catch_stop_signals();
  const int status = launch(ranks, arguments);
  for (const int signal : kSignals) std::signal(signal, SIG_DFL);
  const sigset_t set = stop_signals();
  sigprocmask(SIG_UNBLOCK, &set, nullptr);
  return status;
}

int run_on_ranks(Request request, const std::function<int(int wanted)>& choose_ranks,
                 const std::function<Status(const api::Context&)>& work) {
  const api::Stopwatch clock;
  catch_stop_signals();
  if (!api::launcher_rank()) {
    if (const int ranks = choose_ranks(request.ranks); ranks > 1)
      return launch(ranks, request.arguments);
    prepare_single_rank();
  } else if (api::is_lone_batch_task()) {
    // In a step of Slurm's, Open MPI would insist on a plug-in, even with no other task to meet.
    unsetenv("SLURM_STEP_ID");
    prepare_single_rank();
  }
  if (is_set(kLaunched)) prctl(PR_SET_PDEATHSIG, SIGKILL);

  const Session session;
  const MpiCommunicator world(MPI_COMM_WORLD);
  api::require_connected(world.size());
  std::atomic<bool> is_relayed = false;
  request.options.stop_requested = [&] { return signalled || is_relayed; };
  const api::Context context{request.options, world, clock};
  if (request.ranks > 0 && request.ranks != world.size())
    context.warn(
        fmt::format("-n is ignored, as the launcher has set the ranks to {}.", world.size()));
  const bool is_first = world.rank() == 0;
  const std::jthread watchdog = api::start_watchdog(is_first, [&] {
    if (is_first && stop_relayed()) is_relayed = true;
    return context.wants_stop();
  });
  const RunOutcome outcome = api::outcome_of([&] { return work(context.nested(request.options)); });
  // This comes before MPI ends, since the launcher stops every rank once one has failed and left.
  if (is_first && !outcome.error.empty()) api::print_error(outcome.error);
  return hand_over(outcome.status);
}

void abort_job() {
  api::print_error(uncaught_message());
  int started = 0, ended = 0;
  MPI_Initialized(&started);
  MPI_Finalized(&ended);
  if (started && !ended && api::launcher_rank()) MPI_Abort(MPI_COMM_WORLD, EXIT_FAILURE);
  std::_Exit(EXIT_FAILURE);
}

}  // namespace scree::app

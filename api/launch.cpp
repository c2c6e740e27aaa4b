// Launchers are tuned through the environment: other makes of MPI ignore what they do not know,
// which they would not do with an option.
#include "scree/api/launch.hpp"

#include <fmt/core.h>
#include <mpi.h>
#include <poll.h>
#include <sys/prctl.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdlib>
#include <filesystem>

#include "scree/api/console.hpp"
#include "scree/api/resources.hpp"
#include "scree/api/supervise.hpp"

namespace scree::api {
namespace {

// Set for the ranks that launch() starts, to "terminal" or "log".
constexpr const char* kLaunched = "SCREE_LAUNCHED";

bool is_set(const char* variable) { return std::getenv(variable) != nullptr; }

// What the user has set stands.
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
void use_shared_memory_only() {
  if (user_chose_network()) return;
  set_default("OMPI_MCA_pml", "ob1");
  set_default("OMPI_MCA_btl", "self,vader");
}

// Or hwloc tries every X display on the machine for a GPU, and prints each refusal.
void leave_displays_alone() { set_default("HWLOC_COMPONENTS", "-gl"); }

// 0 if there is none. OMP_NUM_THREADS may be a list.
int leading_number(const char* text) { return static_cast<int>(std::strtol(text, nullptr, 10)); }

// What a launcher tells each of its tasks.
struct Launcher {
  const char *rank, *size;  // variables; the size may be null
  const char* advice;
  bool marks_scripts = false;  // a batch script, which is no task, has the rank 0 too
};

constexpr const char* kUseOwnLauncher = "Use the mpiexec of the MPI that Scree was built with";
constexpr const char* kUseOwnPlugin =
    "Give srun the plug-in for Scree's MPI, as --mpi=pmix for Open MPI or --mpi=pmi2 for MPICH, or "
    "use that MPI's own mpiexec";

// An mpiexec comes before the batch systems, through which it may have started its daemons.
constexpr Launcher kLaunchers[] = {
    {"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE", kUseOwnLauncher},
    {"MV2_COMM_WORLD_RANK", "MV2_COMM_WORLD_SIZE", kUseOwnLauncher},
    {"PMI_RANK", "PMI_SIZE", kUseOwnLauncher},
    {"PMI_ID", nullptr, kUseOwnLauncher},
    {"PALS_RANKID", "PALS_LOCAL_SIZE", kUseOwnLauncher},
    {"ALPS_APP_PE", nullptr, kUseOwnLauncher},
    {"JSM_NAMESPACE_RANK", "JSM_NAMESPACE_SIZE", kUseOwnLauncher},
    {"FLUX_TASK_RANK", "FLUX_JOB_SIZE", kUseOwnLauncher},
    {"SLURM_PROCID", "SLURM_STEP_NUM_TASKS", kUseOwnPlugin, true},
    {"PMIX_RANK", nullptr, kUseOwnLauncher},
    {"PBS_VNODENUM", nullptr, kUseOwnLauncher, true}};

int number_in(const char* variable) {
  const char* text = variable != nullptr ? std::getenv(variable) : nullptr;
  return text != nullptr ? leading_number(text) : 0;
}

// Null if none has started this process.
const Launcher* own_launcher() {
  const auto* found = std::ranges::find_if(kLaunchers, [](const Launcher& each) {
    return is_set(each.rank) &&
           (!each.marks_scripts || number_in(each.rank) > 0 || number_in(each.size) > 0);
  });
  return found == std::end(kLaunchers) ? nullptr : found;
}

// The shell of srun --pty is the first of its step's tasks, but what is typed there runs once.
bool is_typed(const Launcher& launcher) {
  return launcher.marks_scripts && is_set("SLURM_PTY_PORT") && number_in(launcher.rank) == 0;
}

// With an OpenMP backend, each rank would otherwise start a thread for every core. Where there are
// too few cores, whatever waits must not spin.
void share_cores(int ranks) {
  const char* chosen = std::getenv("OMP_NUM_THREADS");
  const int threads = chosen ? leading_number(chosen) : std::max(usable_cores() / ranks, 1);
  if (!chosen) set_default("KOKKOS_NUM_THREADS", std::to_string(threads).c_str());
  if (static_cast<double>(ranks) * threads <= usable_cores()) return;
  set_default("OMPI_MCA_mpi_yield_when_idle", "1");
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
  // After an error, no banner and no wait.
  set_default("OMPI_MCA_orte_execute_quiet", "1");
  set_default("OMPI_MCA_odls_base_sigkill_timeout", "0");
  if (in_batch_job()) return;
  share_cores(ranks);
  use_shared_memory_only();
  // Binding would ignore the affinity mask, and put two runs on the same cores.
  set_default("OMPI_MCA_hwloc_base_binding_policy", "none");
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

}  // namespace

std::optional<int> launcher_rank() {
  if (const Launcher* launcher = own_launcher()) return number_in(launcher->rank);
  return is_set(kLaunched) ? std::optional(0) : std::nullopt;
}

void require_connected(int ranks) {
  const Launcher* launcher = own_launcher();
  if (launcher == nullptr) return;
  const int size = is_typed(*launcher) ? 0 : number_in(launcher->size),
            rank = number_in(launcher->rank);
  if (size <= ranks && rank < ranks) return;
  const char* witness = size > ranks ? launcher->size : launcher->rank;
  throw bad_input(fmt::format(
      "the launcher has started {} tasks ({} is {}), but MPI has not connected them, so each would "
      "run the whole case. {}.",
      size > ranks ? std::to_string(size) : "several", witness, number_in(witness),
      launcher->advice));
}

int launch(int ranks, const std::vector<std::string>& arguments) {
  prepare_launcher(ranks);
  setenv(kLaunched, output_is_terminal() ? "terminal" : "log", 1);
  std::vector<std::string> words{SCREE_MPIEXEC, SCREE_MPIEXEC_RANKS_FLAG, std::to_string(ranks),
                                 std::filesystem::read_symlink("/proc/self/exe").string()};
  words.insert(words.end(), arguments.begin(), arguments.end());
  return supervise(words);
}

void follow_launcher() {
  if (is_set(kLaunched)) prctl(PR_SET_PDEATHSIG, SIGKILL);
  // In a step of Slurm's, Open MPI insists on a plug-in, even for a task that has nobody to meet.
  const Launcher* launcher = own_launcher();
  if (launcher == nullptr || !launcher->marks_scripts || is_set("PMIX_RANK")) return;
  if (number_in(launcher->size) != 1 && !is_typed(*launcher)) return;
  unsetenv("SLURM_STEP_ID");
  prepare_single_rank();
}

bool stop_relayed() {
  static const bool launched = is_set(kLaunched);
  pollfd input{.fd = STDIN_FILENO, .events = POLLIN};
  char letter = 0;
  return launched && poll(&input, 1, 0) == 1 && read(STDIN_FILENO, &letter, 1) == 1;
}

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
  use_shared_memory_only();
}

bool output_is_terminal() {
  if (const char* output = std::getenv(kLaunched)) return std::string_view(output) == "terminal";
  return !launcher_rank() && isatty(STDOUT_FILENO) == 1;
}

void abort_job() {
  print_error(uncaught_message());
  int started = 0, ended = 0;
  MPI_Initialized(&started);
  MPI_Finalized(&ended);
  if (started && !ended && launcher_rank()) MPI_Abort(MPI_COMM_WORLD, EXIT_FAILURE);
  std::_Exit(EXIT_FAILURE);
}

}  // namespace scree::api

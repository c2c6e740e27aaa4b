#include "scree/api/launcher.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>

#include "scree/solver/core/errors.hpp"

namespace scree::api {
namespace {

// The environment variables by which a launcher tells each task its rank and their number.
struct Launcher {
  const char *rank, *size;  // variables; the size may be null
  const char* advice;
  bool marks_scripts = false;  // a batch script, which is no task, has the rank 0 too
};

constexpr const char* kUseOwnLauncher = "Use the mpiexec of the MPI that Scree was built with";
constexpr const char* kUseOwnPlugin =
    "Give srun the plug-in for Scree's MPI, as --mpi=pmix for Open MPI or --mpi=pmi2 for MPICH, or "
    "use that MPI's own mpiexec";

// The kinds of mpiexec come before the batch systems, since an mpiexec may have started its daemons
// through one.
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

// The launcher that has started this process, or null.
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

}  // namespace

int number_in(const char* variable) {
  const char* text = variable != nullptr ? std::getenv(variable) : nullptr;
  return text != nullptr ? static_cast<int>(std::strtol(text, nullptr, 10)) : 0;
}

std::optional<int> launcher_rank() {
  if (const Launcher* launcher = own_launcher()) return number_in(launcher->rank);
  return is_set(kLaunched) ? std::optional(0) : std::nullopt;
}

bool is_lone_batch_task() {
  const Launcher* launcher = own_launcher();
  return launcher != nullptr && launcher->marks_scripts && !is_set("PMIX_RANK") &&
         (number_in(launcher->size) == 1 || is_typed(*launcher));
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

bool output_is_terminal() {
  if (const char* output = std::getenv(kLaunched)) return std::string_view(output) == "terminal";
  return !launcher_rank() && isatty(STDOUT_FILENO) == 1;
}

}  // namespace scree::api

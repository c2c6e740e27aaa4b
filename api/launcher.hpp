// What mpiexec, srun and their like tell a process through its environment. It needs no MPI.
#pragma once

#include <cstdlib>
#include <optional>

namespace scree::api {

// The program sets this for the ranks that it starts itself, to "terminal" or "log".
inline constexpr const char* kLaunched = "SCREE_LAUNCHED";

inline bool is_set(const char* variable) { return std::getenv(variable) != nullptr; }
// The whole number that the variable starts with, or 0. OMP_NUM_THREADS may be a list.
int number_in(const char* variable);

// This process's rank, if a launcher has started it.
std::optional<int> launcher_rank();
// Whether it is the only task in a step of a batch system, and so has no others to connect to.
bool is_lone_batch_task();
// Throws bad input if the launcher has started more tasks than the ranks that MPI has connected.
void require_connected(int ranks);

// Whether the user's own output is a terminal, whatever a launcher puts in between.
bool output_is_terminal();

}  // namespace scree::api

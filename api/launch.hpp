// Starting the program on several ranks, and stopping them all.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace scree::api {

// This process's rank, if mpirun, srun or the like started it. Needs no MPI.
std::optional<int> launcher_rank();
// Bad input if the launcher has started more tasks than the ranks that MPI has connected.
void require_connected(int ranks);

// Has the MPI launcher run the program with these arguments, and returns the exit status. A stop
// signal is relayed to the first rank.
int launch(int ranks, const std::vector<std::string>& arguments);
// For the ranks that launch() started: each dies with the launcher, and the first hears of a stop.
// A lone task of srun's is readied to start MPI by itself.
void follow_launcher();
bool stop_relayed();

// Spares a process that is on its own the slow parts of starting MPI.
void prepare_single_rank();

// Whether the user's own output is a terminal, whatever a launcher puts in between.
bool output_is_terminal();

// The handler for std::terminate. An unexpected exception must not unwind the stack, since
// destructors would wait for ranks that know nothing of it.
[[noreturn]] void abort_job();

}  // namespace scree::api

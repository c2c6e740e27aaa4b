// Gets a command onto its ranks, and passes a stop on to them.
#pragma once

#include "scree/api/context.hpp"

namespace scree::app {

struct Request {
  RunOptions options;
  int ranks = 0;                       // 0 leaves the choice to the command
  std::vector<std::string> arguments;  // the program's own, without its name
};

// Runs `work` on every rank, and returns the exit status. Its context tells of stop signals, and it
// may throw on all ranks alike. `choose_ranks` is called only if no launcher has started the
// program, so most mistakes show there, before any rank has started.
int run_on_ranks(Request request, const std::function<int(int wanted)>& choose_ranks,
                 const std::function<Status(const api::Context&)>& work);

// Has the MPI launcher run the program with these arguments, passes a stop on to it, and returns
// its exit status. Afterwards the stop signals end this process again.
int run_as_child(int ranks, const std::vector<std::string>& arguments);

// The handler for std::terminate. An unexpected exception must not unwind the stack, since
// destructors would wait for ranks that know nothing of it.
[[noreturn]] void abort_job();

}  // namespace scree::app

// scree run: starts the ranks, and runs the case on them.
#include <fmt/core.h>

#include "scree/app/commands.hpp"
#include "scree/app/console.hpp"
#include "scree/app/launch.hpp"
#include "scree/app/prepared_case.hpp"
#include "scree/app/stop_signals.hpp"

namespace scree::app {

int run(RunOptions options, int ranks, const std::vector<std::string>& arguments) {
  const Stopwatch clock;
  catch_stop_signals();
  if (!launcher_rank()) {
    // Most mistakes show here, before any rank has started.
    const io::Case input = io::read_case(options.case_file, options.settings);
    if (ranks == 0) ranks = useful_ranks(input);
    if (ranks > 1) return launch(ranks, arguments);
    prepare_single_rank();
  }
  follow_launcher();

  const Session session;
  if (session.rank() == 0 && ranks > 0 && ranks != session.ranks()) {
    warning_printer()(
        fmt::format("-n is ignored, as the launcher has set the ranks to {}.", session.ranks()));
  }
  if (options.wall_limit > 0) options.wall_limit = max(options.wall_limit - clock.seconds(), 1e-9);
  options.stop_requested = [first = session.rank() == 0] {
    return stop_signalled() || (first && stop_relayed());
  };
  const RunOutcome outcome = session.run(options);
  // Before MPI ends, since the launcher stops every rank once one has left with a failure.
  if (session.rank() == 0 && !outcome.error.empty()) print_error(outcome.error);
  return static_cast<int>(outcome.status);
}

}  // namespace scree::app

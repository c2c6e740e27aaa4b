#include "scree/app/start.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>

#include "scree/app/console.hpp"
#include "scree/app/launch.hpp"
#include "scree/app/monitor.hpp"
#include "scree/app/stop_signals.hpp"

namespace scree::app {

int start(Request request, const std::function<int()>& choose_ranks,
          const std::function<RunOutcome(const Session&, const RunOptions&)>& work) {
  RunOptions& options = request.options;
  const Stopwatch clock;
  catch_stop_signals();
  if (!launcher_rank()) {
    if (const int ranks = choose_ranks(); ranks > 1) return launch(ranks, request.arguments);
    prepare_single_rank();
  }
  follow_launcher();

  const Session session;
  require_connected(session.ranks());
  if (session.rank() == 0 && request.ranks > 0 && request.ranks != session.ranks()) {
    warning_printer()(
        fmt::format("-n is ignored, as the launcher has set the ranks to {}.", session.ranks()));
  }
  const double limit = options.wall_limit;
  if (limit > 0) options.wall_limit = std::max(limit - clock.seconds(), 1e-9);
  std::atomic<bool> is_relayed = false;
  options.stop_requested = [&] { return stop_signalled() || is_relayed; };
  const bool is_first = session.rank() == 0;
  const Monitor monitor(is_first, [&] {
    if (is_first && stop_relayed()) is_relayed = true;
    return options.stop_requested() || (limit > 0 && clock.seconds() >= limit);
  });
  RunOutcome outcome;
  try {
    outcome = work(session, options);
  } catch (const Error& error) {
    outcome = {static_cast<Status>(error.failure()), error.what()};
  }
  // Before MPI ends, since the launcher stops every rank once one has left with a failure.
  if (session.rank() == 0 && !outcome.error.empty()) print_error(outcome.error);
  return static_cast<int>(outcome.status);
}

}  // namespace scree::app

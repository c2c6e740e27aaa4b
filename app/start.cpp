#include "scree/app/start.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>

#include "scree/api/console.hpp"
#include "scree/api/launch.hpp"
#include "scree/api/stop_signals.hpp"
#include "scree/api/watchdog.hpp"

namespace scree::app {

int start(Request request, const std::function<int()>& choose_ranks,
          const std::function<RunOutcome(const Session&, const RunOptions&)>& work) {
  RunOptions& options = request.options;
  const api::Stopwatch clock;
  api::catch_stop_signals();
  if (!api::launcher_rank()) {
    if (const int ranks = choose_ranks(); ranks > 1) return api::launch(ranks, request.arguments);
    api::prepare_single_rank();
  }
  api::follow_launcher();

  const Session session;
  api::require_connected(session.ranks());
  if (session.rank() == 0 && request.ranks > 0 && request.ranks != session.ranks()) {
    api::warning_printer()(
        fmt::format("-n is ignored, as the launcher has set the ranks to {}.", session.ranks()));
  }
  const double limit = options.wall_limit;
  if (limit > 0) options.wall_limit = std::max(limit - clock.seconds(), 1e-9);
  std::atomic<bool> is_relayed = false;
  options.stop_requested = [&] { return api::stop_signalled() || is_relayed; };
  const bool is_first = session.rank() == 0;
  const api::Watchdog watchdog(is_first, [&] {
    if (is_first && api::stop_relayed()) is_relayed = true;
    return options.stop_requested() || (limit > 0 && clock.seconds() >= limit);
  });
  RunOutcome outcome;
  try {
    outcome = work(session, options);
  } catch (const Error& error) {
    outcome = {static_cast<Status>(error.failure()), error.what()};
  }
  // Before MPI ends, since the launcher stops every rank once one has left with a failure.
  if (session.rank() == 0 && !outcome.error.empty()) api::print_error(outcome.error);
  return static_cast<int>(outcome.status);
}

}  // namespace scree::app

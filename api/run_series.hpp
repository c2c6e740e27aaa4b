// Ordinary runs that one command makes in turn, each in a folder within its own.
#pragma once

#include <fmt/format.h>

#include "scree/api/context.hpp"
#include "scree/api/watchdog.hpp"
#include "scree/postproc/validate/sealed_run.hpp"
#include "scree/solver/core/task.hpp"

namespace scree::api {

// What takes work is collective, and throws on all ranks alike.
struct RunSeries {
  const Context& context;
  std::filesystem::path folder;

  std::string stop_message() const {
    return fmt::format("Stopped, with the runs so far in {}. Add --restart to go on.",
                       folder.string());
  }

  // Work for the first rank, which a restart would do again.
  void between_runs(const char* name, const std::function<void()>& work) const {
    const Interruptible scope(stop_message());
    const Task task(name);
    on_first_rank(context.ranks, work);
  }

  // Has `work` make the run, unless it is done already or a stop is due. The options' folder is
  // relative to this one. `begin` is called on the first rank.
  RunOutcome run(const std::string& title, RunOptions options,
                 const std::function<validate::Start()>& begin,
                 const std::function<RunOutcome(const RunOptions&)>& work) const {
    const MpiCommunicator& ranks = context.ranks;
    auto start = validate::Start::kAnew;
    on_first_rank(ranks, [&] { start = begin(); });
    if (ranks.any(start == validate::Start::kDone)) {
      context.say("Reusing " + title);
      return {};
    }
    if (ranks.any(context.wants_stop())) return {Status::kStopped};
    context.say("Running " + title);
    options.folder = folder / options.folder;
    options.overwrite = context.options.overwrite || context.options.restart;
    options.restart = ranks.any(start == validate::Start::kGoOn);
    return work(options);
  }
};

}  // namespace scree::api

#include "scree/api/watchdog.hpp"

#include <fmt/format.h>

#include <condition_variable>
#include <csignal>
#include <cstdlib>
#include <mutex>

#include "scree/api/console.hpp"
#include "scree/api/launcher.hpp"
#include "scree/scree.hpp"
#include "scree/solver/core/task.hpp"

namespace scree::api {
namespace {

// The seconds from a stop to the end of the process. The first rank goes first, since a launcher
// kills it once another has ended.
constexpr double kGrace = 1.2, kGraceOfOtherRanks = 1.5;

std::mutex mutex;
int scopes = 0;  // of Interruptible
std::string outermost_message;
Stopwatch outermost_age;

void show_task(bool on_terminal) {
  const std::optional<Task::Status> task = Task::innermost();
  if (!task) {
    clear_status();
    return;
  }
  // The steps of an ensemble or a study have short tasks within them.
  if (task->seconds < 0.5 || !(on_terminal || task->is_overdue)) return;
  offer_status(fmt::format("{} ({:.0f} s)", task->text, task->seconds), on_terminal);
}

void watch(const std::stop_token& over, bool prints, const std::function<bool()>& wants_stop) {
  const bool on_terminal = output_is_terminal();
  std::optional<Stopwatch> since_stop;
  std::condition_variable_any timer;
  std::unique_lock lock(mutex);
  while (!timer.wait_for(lock, over, std::chrono::milliseconds(25),
                         [&] { return over.stop_requested(); })) {
    if (wants_stop() && !since_stop) since_stop.emplace();
    if (since_stop && scopes > 0 &&
        std::min(since_stop->seconds(), outermost_age.seconds()) >
            (prints ? kGrace : kGraceOfOtherRanks)) {
      if (prints) print(outermost_message + "\n");
      std::_Exit(static_cast<int>(Status::kStopped));
    }
    if (prints) show_task(on_terminal);
  }
  clear_status();
}

}  // namespace

std::jthread start_watchdog(bool prints, std::function<bool()> wants_stop) {
  // The thread inherits the mask. Signals are for the main thread, which may be waiting for one.
  sigset_t all, before;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  std::jthread thread(watch, prints, std::move(wants_stop));
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
  return thread;
}

Interruptible::Interruptible(const std::string& closing_message) {
  const std::scoped_lock lock(mutex);
  if (scopes++ == 0) outermost_message = closing_message, outermost_age = {};
}

Interruptible::~Interruptible() {
  const std::scoped_lock lock(mutex);
  --scopes;
}

}  // namespace scree::api

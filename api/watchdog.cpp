#include "scree/api/watchdog.hpp"

#include <fmt/format.h>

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

}  // namespace

Watchdog::Watchdog(bool prints, std::function<bool()> wants_stop)
    : prints_(prints), wants_stop_(std::move(wants_stop)) {
  // The thread inherits the mask. Signals are for the main thread, which may be waiting for one.
  sigset_t all, before;
  sigfillset(&all);
  pthread_sigmask(SIG_SETMASK, &all, &before);
  thread_ = std::thread(&Watchdog::watch, this);
  pthread_sigmask(SIG_SETMASK, &before, nullptr);
}

Watchdog::~Watchdog() {
  {
    const std::scoped_lock lock(mutex);
    is_over_ = true;
  }
  over_.notify_one();
  thread_.join();
  clear_status();
}

void Watchdog::watch() {
  const bool on_terminal = output_is_terminal();
  std::optional<Stopwatch> since_stop;
  std::unique_lock lock(mutex);
  while (!over_.wait_for(lock, std::chrono::milliseconds(25), [this] { return is_over_; })) {
    if (wants_stop_() && !since_stop) since_stop.emplace();
    if (since_stop && scopes > 0 &&
        std::min(since_stop->seconds(), outermost_age.seconds()) >
            (prints_ ? kGrace : kGraceOfOtherRanks)) {
      if (prints_) print(outermost_message + "\n");
      std::_Exit(static_cast<int>(Status::kStopped));
    }
    if (prints_) show_task(on_terminal);
  }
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

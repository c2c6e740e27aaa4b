// A thread that shows the progress of a Task. At a stop it ends the process if there is nothing to
// save, so work that cannot pause, such as a library's, need not poll.
#pragma once

#include <functional>
#include <string>
#include <thread>

namespace scree::api {

// The scree program has one. A program that links the library has none, and is never ended. It
// watches until the thread is destroyed, and that thread alone asks `wants_stop`, all the time.
[[nodiscard]] std::jthread start_watchdog(bool prints, std::function<bool()> wants_stop);

// Marks a scope in which a kill would lose nothing, so that a stop ends the process with status 75.
// The watchdog first waits a moment, in which short work can stop in its own way. Scopes may nest.
//
// On several ranks, let it end just after a collective call. No rank then begins to write while
// another may still be ended.
class Interruptible {
 public:
  explicit Interruptible(const std::string& closing_message);
  ~Interruptible();
  Interruptible(const Interruptible&) = delete;
  Interruptible& operator=(const Interruptible&) = delete;
};

inline constexpr const char* kStoppedBeforeWriting =
    "Stopped before anything was written. Give the same command to begin again.";

}  // namespace scree::api

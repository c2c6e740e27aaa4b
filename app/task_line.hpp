// The progress of one task after another: a line that is rewritten on a terminal, and a line now
// and then in a log.
#pragma once

#include <fmt/core.h>

#include "scree/app/console.hpp"

namespace scree::app {

class TaskLine {
 public:
  explicit TaskLine(bool on_terminal) : on_terminal_(on_terminal) {}
  ~TaskLine() { clear(); }
  TaskLine(const TaskLine&) = delete;
  TaskLine& operator=(const TaskLine&) = delete;

  void update(const char* task, double share) {
    if (since_.seconds() < (on_terminal_ ? 0.2 : 5)) return;
    clear();
    print(fmt::format("{}: {:.0f} %{}", task, 100 * share, on_terminal_ ? "" : "\n"));
    is_shown_ = on_terminal_;
    since_ = {};
  }
  void clear() {
    if (is_shown_) print("\r\033[K");
    is_shown_ = false;
  }

 private:
  bool on_terminal_, is_shown_ = false;
  Stopwatch since_;
};

}  // namespace scree::app

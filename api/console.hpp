// What the user reads: messages, warnings and the progress line.
#pragma once

#include <chrono>
#include <string>

#include "scree/solver/core/errors.hpp"
#include "scree/solver/core/text.hpp"

namespace scree::api {

void print(const std::string& text);
void print_error(const std::string& message);
// Returns a function that prints each warning once, however often it is given.
Warn warning_printer();
inline void ignore_warning(const std::string& /*message*/) {}

// Prints a status line if nothing else has been printed for a while. Any thread may call it. On a
// terminal, the next status or any other output replaces the line.
void offer_status(const std::string& line, bool on_terminal);
void clear_status();

// As "1.5 GB".
std::string bytes_text(double bytes);

class Stopwatch {
 public:
  double seconds() const { return std::chrono::duration<double>(Clock::now() - start_).count(); }

 private:
  using Clock = std::chrono::steady_clock;
  Clock::time_point start_ = Clock::now();
};

// One line that is rewritten on a terminal, and a line now and then in a log.
class Progress {
 public:
  // It counts things such as a "run". With no noun it counts simulated seconds, and shows the rate
  // of steps. Unless it is shown, it does nothing.
  Progress(bool is_shown, const char* noun, double total, double done, double steps = 0);
  ~Progress();
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;

  void update(double done, double steps = 0);

 private:
  bool is_shown_, on_terminal_;
  const char* noun_;
  double total_;
  Stopwatch clock_;
  double seconds_ = 0, done_, steps_;  // at the last line
};

}  // namespace scree::api

// What the user reads: messages, warnings and the progress line.
#pragma once

#include <chrono>
#include <string>

#include "scree/solver/core/errors.hpp"
#include "scree/solver/core/text.hpp"

namespace scree::api {

void print(const std::string& text);
void print_error(const std::string& message);
// Prints each warning once, however often it is given.
Warn warning_printer();

// A line for when nothing else has been printed for a while, from any thread. On a terminal, the
// next one or any other output replaces it.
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
  // From this time and step on.
  Progress(double duration, double time, std::int64_t steps, bool on_terminal);
  // Of an ensemble or a study, whose runs or samples then stand for both time and steps.
  struct Runs {
    std::int64_t all, begun;
    const char* name = "run";
  };
  Progress(Runs runs, bool on_terminal);
  ~Progress();
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;

  void update(double time, std::int64_t steps);

 private:
  double duration_;
  bool on_terminal_;
  const char* run_name_ = nullptr;
  Stopwatch clock_;
  // At the last line.
  double seconds_ = 0, time_;
  std::int64_t steps_;
};

}  // namespace scree::api

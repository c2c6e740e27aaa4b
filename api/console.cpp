#include "scree/api/console.hpp"

#include <fmt/format.h>

#include <cmath>
#include <cstdio>
#include <memory>
#include <mutex>
#include <set>

#include "scree/api/launcher.hpp"

namespace scree::api {
namespace {

constexpr const char* kClearLine = "\r\033[K";

std::string duration_text(double seconds) {
  if (seconds < 100) return fmt::format("{:.0f} s", seconds);
  if (seconds < 6000) return fmt::format("{:.0f} min", seconds / 60);
  return fmt::format("{:.1f} h", seconds / 3600);
}

std::mutex output_mutex;
Stopwatch silence;
enum class Shown { kText, kStatusOnTerminal, kStatusInLog } last_shown = Shown::kText;

// The caller holds the mutex.
void put(const std::string& text, std::FILE* stream, Shown kind) {
  if (last_shown == Shown::kStatusOnTerminal) std::fputs(kClearLine, stdout), std::fflush(stdout);
  std::fputs(text.c_str(), stream);
  std::fflush(stream);
  last_shown = kind, silence = {};
}

void put_text(const std::string& text, std::FILE* stream) {
  const std::scoped_lock lock(output_mutex);
  put(text, stream, Shown::kText);
}

}  // namespace

void print(const std::string& text) { put_text(text, stdout); }

void print_error(const std::string& message) {
  put_text(fmt::format("scree: error: {}\n", message), stderr);
}

void offer_status(const std::string& line, bool on_terminal) {
  const std::scoped_lock lock(output_mutex);
  if (on_terminal) {
    if (silence.seconds() >= 0.5) put(kClearLine + line, stdout, Shown::kStatusOnTerminal);
  } else if (silence.seconds() >= (last_shown == Shown::kStatusInLog ? 5 : 1.5)) {
    put(line + "\n", stdout, Shown::kStatusInLog);
  }
}

void clear_status() {
  const std::scoped_lock lock(output_mutex);
  if (last_shown == Shown::kStatusOnTerminal) put("", stdout, Shown::kText);
}

Warn warning_printer() {
  return [given = std::make_shared<std::set<std::string>>()](const std::string& message) {
    if (!given->insert(message).second) return;
    put_text(fmt::format("scree: warning: {}\n", message), stderr);
  };
}

std::string bytes_text(double bytes) {
  for (const char* unit : {"B", "kB", "MB", "GB", "TB"}) {
    if (bytes < 999.5) return fmt::format("{:.3g} {}", bytes, unit);
    bytes /= 1000;
  }
  return fmt::format("{:.3g} PB", bytes);
}

Progress::Progress(bool is_shown, const char* noun, double total, double done, double steps)
    : is_shown_(is_shown),
      on_terminal_(output_is_terminal()),
      noun_(noun),
      total_(total),
      done_(done),
      steps_(steps) {}

Progress::~Progress() {
  if (on_terminal_ && seconds_ > 0) print(kClearLine);
}

void Progress::update(double done, double steps) {
  if (!is_shown_) return;
  const double seconds = clock_.seconds(), elapsed = seconds - seconds_;
  if (elapsed < (on_terminal_ ? 0.5 : 5)) return;
  // The rate is that since the last line, because it falls a lot when a bed of sand wakes.
  const double rate = (done - done_) / elapsed;
  const std::string standing =
      noun_ ? fmt::format("{0} {1:.0f} of {2:.0f}, {3:.3g} {0}s/s", noun_, done, total_, rate)
            : fmt::format("time {:.4g} of {:g} s, {:.0f} steps/s", done, total_,
                          (steps - steps_) / elapsed);
  const std::string line =
      fmt::format("{}, about {} left", standing, duration_text(std::fmax(total_ - done, 0) / rate));
  print(on_terminal_ ? kClearLine + line : line + "\n");
  seconds_ = seconds;
  done_ = done;
  steps_ = steps;
}

}  // namespace scree::api

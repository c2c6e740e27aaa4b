#include "scree/app/stop_signals.hpp"

#include <atomic>
#include <ctime>

namespace scree::app {
namespace {

constexpr int kSignals[] = {SIGTERM, SIGINT, SIGUSR1};

std::atomic<bool> signalled = false;
std::atomic<double> first_interrupt = 0;  // s

void note(int signal) {
  signalled = true;
  if (signal != SIGINT) return;
  timespec clock{};
  clock_gettime(CLOCK_MONOTONIC, &clock);
  const double now = static_cast<double>(clock.tv_sec) + 1e-9 * static_cast<double>(clock.tv_nsec);
  if (first_interrupt == 0) first_interrupt = now;
  // One interrupt can arrive twice: for the process, and for its group.
  if (now - first_interrupt < 1) return;
  std::signal(SIGINT, SIG_DFL);
  std::raise(SIGINT);
}

}  // namespace

sigset_t stop_signals() {
  sigset_t set;
  sigemptyset(&set);
  for (const int signal : kSignals) sigaddset(&set, signal);
  return set;
}

void catch_stop_signals() {
  struct sigaction action{};
  action.sa_handler = note;
  action.sa_flags = SA_RESTART;
  for (const int signal : kSignals) sigaction(signal, &action, nullptr);
  const sigset_t set = stop_signals();
  sigprocmask(SIG_UNBLOCK, &set, nullptr);
}

void release_stop_signals() {
  for (const int signal : kSignals) std::signal(signal, SIG_DFL);
  const sigset_t set = stop_signals();
  sigprocmask(SIG_UNBLOCK, &set, nullptr);
}

bool stop_signalled() { return signalled; }

}  // namespace scree::app

// Guards that restore what a script may change about the process.
#pragma once

#include <array>
#include <csignal>
#include <filesystem>

namespace scree::io::insitu {

// Puts back the handlers of the signals that ask a run to stop.
class SignalGuard {
 public:
  SignalGuard() {
    for (Handler& handler : handlers_) sigaction(handler.signal, nullptr, &handler.action);
  }
  ~SignalGuard() {
    for (const Handler& handler : handlers_) sigaction(handler.signal, &handler.action, nullptr);
  }
  SignalGuard(const SignalGuard&) = delete;
  SignalGuard& operator=(const SignalGuard&) = delete;

 private:
  struct Handler {
    int signal;
    struct sigaction action;
  };
  std::array<Handler, 3> handlers_{{{SIGINT}, {SIGTERM}, {SIGUSR1}}};
};

// Goes back to the present working folder.
class WorkingFolderGuard {
 public:
  WorkingFolderGuard() : before_(std::filesystem::current_path(ignored_)) {}
  ~WorkingFolderGuard() { std::filesystem::current_path(before_, ignored_); }
  WorkingFolderGuard(const WorkingFolderGuard&) = delete;
  WorkingFolderGuard& operator=(const WorkingFolderGuard&) = delete;

 private:
  std::error_code ignored_;
  std::filesystem::path before_;
};

}  // namespace scree::io::insitu

// What scripts may change about the process, and must give back.
#pragma once

#include <array>
#include <csignal>
#include <filesystem>

namespace scree::io::insitu {

// Puts back the handlers of the signals that ask a run to stop.
class BorrowedSignals {
 public:
  BorrowedSignals() {
    for (Saved& saved : saved_) sigaction(saved.signal, nullptr, &saved.action);
  }
  ~BorrowedSignals() {
    for (const Saved& saved : saved_) sigaction(saved.signal, &saved.action, nullptr);
  }
  BorrowedSignals(const BorrowedSignals&) = delete;
  BorrowedSignals& operator=(const BorrowedSignals&) = delete;

 private:
  struct Saved {
    int signal;
    struct sigaction action;
  };
  std::array<Saved, 3> saved_{{{SIGINT}, {SIGTERM}, {SIGUSR1}}};
};

// Goes back to the present working folder.
class BorrowedFolder {
 public:
  BorrowedFolder() : before_(std::filesystem::current_path(ignored_)) {}
  ~BorrowedFolder() { std::filesystem::current_path(before_, ignored_); }
  BorrowedFolder(const BorrowedFolder&) = delete;
  BorrowedFolder& operator=(const BorrowedFolder&) = delete;

 private:
  std::error_code ignored_;
  std::filesystem::path before_;
};

}  // namespace scree::io::insitu

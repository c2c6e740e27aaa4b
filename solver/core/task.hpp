// Names long work that has no steps of its own, so that another thread can show its progress.
#pragma once

#include <chrono>
#include <optional>
#include <string>

namespace scree {

// Tasks nest, and the innermost is shown. Make them on the main thread.
class Task {
 public:
  // The name is as "Settling debris.0". A log mentions it only once it takes longer than usual.
  explicit Task(std::string name, double usual_seconds = 0);
  ~Task();
  Task(const Task&) = delete;
  Task& operator=(const Task&) = delete;

  // Says how far the innermost task has come, if there is one.
  static void note(std::string progress);

  struct Status {
    std::string text;
    double seconds;  // since it began
    bool is_overdue;
  };
  static std::optional<Status> innermost();

 private:
  std::string name_, progress_;
  double usual_seconds_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  Task* outer_;
};

}  // namespace scree

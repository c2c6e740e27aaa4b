#include "scree/solver/core/task.hpp"

#include <mutex>
#include <utility>

namespace scree {
namespace {

std::mutex mutex;
Task* current = nullptr;

}  // namespace

Task::Task(std::string name, double usual_seconds)
    : name_(std::move(name)), usual_seconds_(usual_seconds) {
  const std::scoped_lock lock(mutex);
  outer_ = std::exchange(current, this);
}

Task::~Task() {
  const std::scoped_lock lock(mutex);
  current = outer_;
}

void Task::note(std::string progress) {
  const std::scoped_lock lock(mutex);
  if (current != nullptr) current->progress_ = std::move(progress);
}

std::optional<Task::Status> Task::innermost() {
  const std::scoped_lock lock(mutex);
  if (current == nullptr) return std::nullopt;
  const std::chrono::duration<double> age = std::chrono::steady_clock::now() - current->start_;
  return Status{current->name_ + (current->progress_.empty() ? "" : ": " + current->progress_),
                age.count(), age.count() > current->usual_seconds_};
}

}  // namespace scree

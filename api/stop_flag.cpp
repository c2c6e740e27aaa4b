#include "scree/api/stop_flag.hpp"

#include <thread>

namespace scree::api {

StopFlag::StopFlag(const MpiCommunicator& ranks, std::function<bool()> wants_stop)
    : ranks_(ranks), wants_stop_(std::move(wants_stop)), counters_(ranks, kCounters) {}

bool StopFlag::poll() {
  // Asking another rank after every short step would cost more than the step.
  constexpr double kPatience = 0.02;  // s
  if (is_set_ || since_poll_.seconds() < kPatience) return is_set_;
  since_poll_ = {};
  if (wants_stop_()) set();
  is_set_ = counters_.read(kStops) > 0;
  return is_set_;
}

void StopFlag::set() {
  counters_.add(kStops, 1);
  is_set_ = true;
}

// Only the first rank may hear of a stop, so it must keep listening while the others work.
void StopFlag::barrier() {
  counters_.add(kArrivals, 1);
  ++barriers_;
  while (ranks_.rank() == 0 && counters_.read(kArrivals) < barriers_ * ranks_.size()) {
    poll();
    std::this_thread::sleep_for(std::chrono::microseconds(200));
  }
  is_set_ = ranks_.any(is_set_);
}

}  // namespace scree::api

// A flag by which one rank asks all to stop, while each works on runs of its own. It needs no
// collective call until the barrier.
#pragma once

#include <thread>

#include "scree/api/console.hpp"
#include "scree/solver/parallel/shared_counters.hpp"

namespace scree::api {

class StopFlag {
 public:
  // Collective, as is the destructor. `wants_stop` speaks for this rank.
  StopFlag(const MpiCommunicator& ranks, std::function<bool()> wants_stop)
      : ranks_(ranks), wants_stop_(std::move(wants_stop)), counters_(ranks, kCounters) {}

  // Returns whether any rank has asked to stop.
  bool poll() {
    // Asking another rank after every short step would cost more than the step.
    constexpr double kPatience = 0.02;  // s
    if (is_set_ || since_poll_.seconds() < kPatience) return is_set_;
    since_poll_ = {};
    if (wants_stop_()) set();
    is_set_ = counters_.read(kStops) > 0;
    return is_set_;
  }

  void set() {
    counters_.add(kStops, 1);
    is_set_ = true;
  }

  // Collective. Waits for all the ranks, which then agree on `is_set`.
  // A signal may reach only the first rank, so that keeps polling while the others work.
  void barrier() {
    counters_.add(kArrivals, 1);
    ++barriers_;
    while (ranks_.rank() == 0 && counters_.read(kArrivals) < barriers_ * ranks_.size()) {
      poll();
      std::this_thread::sleep_for(std::chrono::microseconds(200));
    }
    is_set_ = ranks_.any(is_set_);
  }

  bool is_set() const { return is_set_; }

 private:
  enum Counter { kStops, kArrivals, kCounters };

  const MpiCommunicator& ranks_;
  std::function<bool()> wants_stop_;
  SharedCounters counters_;
  Stopwatch since_poll_;
  std::int64_t barriers_ = 0;
  bool is_set_ = false;
};

}  // namespace scree::api

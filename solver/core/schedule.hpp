#pragma once

#include <utility>

#include "scree/physics/portable.hpp"
#include "scree/solver/core/saved_state.hpp"

namespace scree {

// Tells when periodic output is due. Steps are never cut to suit it, since that would change the
// result. It falls on the first step that ends within half a step of its time, or later.
class Schedule {
 public:
  // With an interval of 0, nothing is due.
  Schedule() = default;
  explicit Schedule(double interval) : interval_(interval) {}

  double interval() const { return interval_; }
  SCREE_INLINE bool due(double time, double dt) const {
    return interval_ > 0 && slot(time, dt) > last_slot_;
  }
  SCREE_INLINE bool recorded_at(double time) const { return time == last_time_; }
  SCREE_INLINE void mark(double time, double dt) {
    last_time_ = time;
    if (interval_ > 0) last_slot_ = max(last_slot_, slot(time, dt));
  }

  // Goes on from a checkpoint, which comes before the records of its step.
  void resume(const SavedState& saved, const std::string& name, double time, double dt) {
    const double interval = interval_;
    saved.restore_one(name, *this);
    if (std::exchange(interval_, interval) != interval && interval > 0)
      last_slot_ = slot(time - dt, dt);
  }

  static void serialize(auto& self, const auto& visit) {
    visit("interval", self.interval_);
    visit("last_slot", self.last_slot_);
    visit("last_time", self.last_time_);
  }

 private:
  SCREE_INLINE double slot(double time, double dt) const {
    return floor((time + dt / 2) / interval_);
  }

  double interval_ = 0;
  double last_slot_ = -1, last_time_ = -1;
};

}  // namespace scree

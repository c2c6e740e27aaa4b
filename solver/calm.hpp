// Follows how long the points have been still.
#pragma once

#include "scree/solver/world.hpp"

namespace scree {

class Calm {
 public:
  void note(double step, double top_speed) {
    if (top_speed >= kRestSpeed) {
      *this = {};
      return;
    }
    time_ += step;
    ++steps_;
    top_speed_ = max(top_speed_, top_speed);
  }

  bool at_rest() const { return has_rested(time_); }

  // At rest, or so still that at this rate they would be. A bed that starts in equilibrium shows
  // that within a few steps; a slope that is slowly failing never does.
  bool may_sleep() const {
    constexpr int kFewestSteps = 20;
    return steps_ >= kFewestSteps && top_speed_ <= kRestSpeed * time_ / kRestTime;
  }

  static void each_saved(auto& self, const auto& visit) {
    visit("time", self.time_);
    visit("top_speed", self.top_speed_);
    visit("steps", self.steps_);
  }

 private:
  double time_ = 0, top_speed_ = 0;
  std::int64_t steps_ = 0;
};

}  // namespace scree

// Follows how long the points have been still.
#pragma once

#include "scree/solver/terrain/world.hpp"

namespace scree {

class RestDetector {
 public:
  void note(double dt, double top_speed) {
    if (top_speed >= kRestSpeed) {
      *this = {};
      return;
    }
    time_ += dt;
    ++steps_;
    top_speed_ = max(top_speed_, top_speed);
  }

  bool at_rest() const { return has_rested(time_); }

  // Whether the points are supported, and gain speed so slowly that they would count as at rest. A
  // bed in equilibrium shows this within a few steps. Points that fall in weak gravity, or drift in
  // none, never do.
  bool may_sleep(double gravity) const {
    constexpr int kFewestSteps = 20;
    constexpr double kUnbalanced = 0.0025;  // of the weight
    const double acceleration = min(kRestSpeed / kRestTime, kUnbalanced * gravity);
    return steps_ >= kFewestSteps && top_speed_ <= acceleration * time_;
  }

  static void serialize(auto& self, const auto& visit) {
    visit("time", self.time_);
    visit("top_speed", self.top_speed_);
    visit("steps", self.steps_);
  }

 private:
  double time_ = 0, top_speed_ = 0;
  std::int64_t steps_ = 0;
};

}  // namespace scree

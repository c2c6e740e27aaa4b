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

  // Held up, and so still that at this rate they would be at rest. A bed that starts in equilibrium
  // shows that within a few steps. What falls in weak gravity, or drifts in none, never does.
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

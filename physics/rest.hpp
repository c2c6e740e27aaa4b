// When matter is at rest. Blocks and grains fall asleep by this rule, and it tells when all the
// points together have come to rest. Single batches of points have their own rule, in
// mpm/sleep.cpp.
#pragma once

#include "scree/physics/portable.hpp"

namespace scree {

// The thresholds for blocks and points. Grains scale theirs with their size.
inline constexpr double kRestSpeed = 0.01;  // m/s
inline constexpr double kRestTime = 0.5;    // s

// Something is at rest once it has been slower than the speed for the time. Whatever accelerates by
// more than their ratio therefore never is.
struct RestRule {
  double speed = kRestSpeed, time = kRestTime;

  // The slack allows for the rounding in a sum of steps.
  SCREE_INLINE bool has_rested(double quiet_time) const { return quiet_time > time - 1e-9; }
};

SCREE_INLINE bool has_rested(double quiet_time) { return RestRule{}.has_rested(quiet_time); }

}  // namespace scree

// What is remembered of the load that soil, water or grains put on a block, to find its strikes.
#pragma once

#include "scree/solver/core/events.hpp"
#include "scree/solver/dem/bodies/block.hpp"

namespace scree::dem {

using scree::Medium;

// It holds only doubles, so that it can be saved whole.
struct LoadPulse {
  Wrench load;                    // over the coming step
  double quiet_time = kInfinity;  // s for which there has been next to none
  double is_open = 0;             // 1 during a pulse, of which the other members tell
  MotionState before;
  Quaternion orientation;  // before
  Wrench impulse;
  Vec3 smoothed;        // N, the force as the block as a whole feels it
  double peak = 0;      // N, of that
  double absorbed = 0;  // J
};

struct LoadPulses {
  LoadPulse of[kMediumCount] = {};

  static void serialize(auto& self, const auto& visit) { visit("pulses", self, kMayBeAbsent); }

  SCREE_INLINE void add(const Wrench& load, Medium medium) {
    of[static_cast<int>(medium)].load += load;
  }
};

}  // namespace scree::dem

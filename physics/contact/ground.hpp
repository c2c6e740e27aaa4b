// How a piece of terrain meets what falls on it. The initial values are the case file's defaults.
#pragma once

#include "scree/physics/vector.hpp"

namespace scree {

struct Ground {
  double friction = 0.7;
  double restitution = 0;
  double drag = 0;  // 1/m
  // An impact takes no time, so drag "in contact" would vanish with the step. It acts in a layer.
  double drag_depth = 0.05;  // m
};

// The part of a coming step that a block spends in a layer of viscoplastic drag.
class DragSpell {
 public:
  // Takes in a point of the block that is `gap` above the ground, and rises at the speed `rise`.
  SCREE_INLINE void include(const Ground& ground, double gap, double rise, double step) {
    const double outside = gap - ground.drag_depth;
    if (ground.drag <= 0 || min(outside, outside + rise * step) > 0) return;
    drag_ = max(drag_, ground.drag);
    from_ = min(from_, outside > 0 ? -outside / rise : 0);
    until_ = max(until_, rise > 0 ? -outside / rise : kInfinity);
  }

  // The exact result of dv/dt = -drag |v| v / 2, in a step that may since have been cut short.
  SCREE_INLINE Vec3 velocity_change(Vec3 velocity, double step) const {
    const double loss = 0.5 * drag_ * norm(velocity) * max(min(until_, step) - from_, 0.0);
    return -loss / (1 + loss) * velocity;
  }

 private:
  double drag_ = 0, from_ = kInfinity, until_ = 0;
};

}  // namespace scree

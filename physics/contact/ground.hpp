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

// Viscoplastic drag, dv/dt = -drag |v| v / 2, as its exact mean over a step.
SCREE_INLINE Vec3 drag_acceleration(double drag, Vec3 velocity, double step) {
  const double rate = 0.5 * drag * norm(velocity);
  return -rate / (1 + rate * step) * velocity;
}

}  // namespace scree

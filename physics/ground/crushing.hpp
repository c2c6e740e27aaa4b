// A hard blow crushes more of the ground, and so rebounds less. The form is that of Pfeiffer and
// Bowen (1989).
#pragma once

#include "scree/physics/ground/coefficients.hpp"

namespace scree {

struct Crushing {
  double crushing_speed = 0;  // m/s

  void each_parameter(const auto& visit) {
    visit(Parameter{"crushing_speed", &crushing_speed, "m/s",
                    "An impact this fast has half the `restitution`; 0 keeps it whole",
                    kNotNegative});
  }

  SCREE_INLINE void adjust(ContactCoefficients& coefficients, const ContactState& state) const {
    if (crushing_speed > 0)
      coefficients.restitution /= 1 + square(dot(state.velocity, state.normal) / crushing_speed);
  }
};

}  // namespace scree

// The capillary force of a pendular liquid bridge between two spheres.
#pragma once

#include "scree/physics/portable.hpp"

namespace scree {

struct LiquidBridge {
  double adhesion = 0;  // N/m: the surface tension, times the cosine of the contact angle
  double angle = 0;     // rad

  // The gap at which a bridge of that volume breaks (Lian, Thornton and Adams 1993).
  SCREE_INLINE double rupture_distance(double volume) const {
    return (1 + angle / 2) * std::cbrt(volume);
  }
  SCREE_INLINE bool spans(double gap, double volume) const {
    return gap * gap * gap < (1 + angle / 2) * square(1 + angle / 2) * volume;
  }

  // The attraction in N, by the fit of Willett et al. (2000). The radius is the harmonic mean of
  // the two.
  SCREE_INLINE double pull(double gap, double volume, double radius) const {
    const double half_gap = 0.5 * max(gap, 0.0) * sqrt(radius / volume);
    return 2 * kPi * radius * adhesion / (1 + half_gap * (2.1 + 10 * half_gap));
  }
};

}  // namespace scree

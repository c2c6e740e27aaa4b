// What the wind does to a sphere.
#pragma once

#include "scree/physics/vector.hpp"

namespace scree {

struct Air {
  double density = 0;    // kg/m3
  double viscosity = 0;  // Pa s

  // With DallaValle's (1948) coefficient, (0.63 + 4.8 / sqrt(Re))^2. The wind is seen from the
  // sphere.
  SCREE_INLINE Vec3 drag(Vec3 wind, double radius) const {
    const double root = 0.63 * sqrt(density * norm(wind)) + 4.8 * sqrt(viscosity / (2 * radius));
    return 0.5 * kPi * square(radius * root) * wind;
  }
};

// The share of a disc that another covers, whose centre is so far from its own.
SCREE_INLINE double covered_share(double radius, double other, double distance) {
  if (distance >= radius + other) return 0;
  if (distance <= fabs(radius - other)) return min(square(other / radius), 1.0);
  const auto segment = [&](double own, double far) {
    const double cosine =
        clamp((square(distance) + square(own) - square(far)) / (2 * distance * own), -1.0, 1.0);
    return square(own) * (acos(cosine) - cosine * sqrt(1 - square(cosine)));
  };
  return (segment(radius, other) + segment(other, radius)) / (kPi * square(radius));
}

}  // namespace scree

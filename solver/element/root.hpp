// The root of a function of one number that may have kinks and level stretches, as a stress has.
#pragma once

#include <optional>

#include "scree/physics/portable.hpp"

namespace scree::element {

struct Sample {
  double x, value;
};

// The two values differ in sign. False position is exact on each straight stretch. A bisection
// follows whenever it has not halved the bracket, so that no kink can stall it.
template <class Function>
double root_between(const Function& function, Sample a, Sample b, double tolerance) {
  constexpr int kMostIterations = 120;
  bool bisects = false;
  for (int n = 0; n < kMostIterations && min(fabs(a.value), fabs(b.value)) > tolerance; ++n) {
    const double width = fabs(b.x - a.x);
    const double x = std::lerp(a.x, b.x, bisects ? 0.5 : a.value / (a.value - b.value));
    const Sample next{x, function(x)};
    ((next.value < 0) == (a.value < 0) ? a : b) = next;
    bisects = fabs(b.x - a.x) > width / 2 && !bisects;
  }
  return fabs(a.value) < fabs(b.value) ? a.x : b.x;
}

// The root of a rising function, which is sought in ever longer strides from a guess. There is
// none if it lies further off than `reach`.
template <class Function>
std::optional<double> root_near(const Function& function, double guess, double stride, double reach,
                                double tolerance) {
  Sample near{guess, function(guess)};
  if (fabs(near.value) <= tolerance) return guess;
  for (; stride <= reach && std::isfinite(near.value); stride *= 4) {
    const double x = guess - std::copysign(stride, near.value);
    const Sample far{x, function(x)};
    if (far.value * near.value <= 0) return root_between(function, near, far, tolerance);
    near = far;
  }
  return std::nullopt;
}

}  // namespace scree::element

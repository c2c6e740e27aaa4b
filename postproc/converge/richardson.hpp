// The error of a result on the finest of three grids, by Richardson's extrapolation and Roache's
// grid convergence index (Celik et al. 2008, Journal of Fluids Engineering 130, 078001).
#pragma once

#include <array>
#include <cmath>

namespace scree::converge {

// For the coarse, the medium and the fine grid.
using Triple = std::array<double, 3>;

// No part of the method is of a higher order than this.
inline constexpr double kFormalOrder = 2;

enum class Verdict { kConverges, kOscillates, kDiverges, kRoundOff, kNoValue };

// What is not known is NaN.
struct Convergence {
  Verdict verdict = Verdict::kNoValue;
  double order = NAN;  // infinite if only the coarse value differs
  double extrapolated = NAN;
  double error = NAN;  // of the fine value, either way and in its unit
};

// The cells shrink, by any ratios. Round-off is judged against the values, or against `scale` if
// that is larger.
Convergence convergence_of(const Triple& cells, const Triple& values, double scale = 0);

}  // namespace scree::converge

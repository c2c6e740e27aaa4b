#include "scree/postproc/converge/richardson.hpp"

#include <algorithm>

namespace scree::converge {
namespace {

constexpr double kSafetyFactor = 1.25;  // Roache's, for three grids
// What many steps make of a double's precision.
constexpr double kRoundOffShare = 1e-9;

// The first change over the second, if the error is a power of the cell. It rises with the order.
double ratio_of_changes(const Triple& cells, double order) {
  const auto [coarse, medium, fine] = cells;
  return std::expm1(order * std::log(coarse / medium)) /
         -std::expm1(order * std::log(fine / medium));
}

// An order under this is none.
constexpr double kLeastOrder = 1e-6;

// This is Celik's equation for the order. Bisection always finds its root, as his iteration may
// not.
double order_for(const Triple& cells, double ratio) {
  double low = kLeastOrder, high = 1;
  while (ratio_of_changes(cells, high) < ratio) high *= 2;
  for (int n = 0; n < 60; ++n) {
    const double middle = (low + high) / 2;
    (ratio_of_changes(cells, middle) < ratio ? low : high) = middle;
  }
  return high;
}

}  // namespace

Convergence convergence_of(const Triple& cells, const Triple& values, double scale) {
  const auto [coarse, medium, fine] = values;
  if (!std::isfinite(coarse + medium + fine)) return {};
  const auto [least, most] = std::ranges::minmax(values);
  const double noise = kRoundOffShare * std::max({scale, -least, most});
  if (most - least <= noise) return {Verdict::kRoundOff, NAN, fine, most - least};

  const auto beyond_noise = [&](double change) { return std::fabs(change) > noise ? change : 0; };
  const double first = beyond_noise(medium - coarse), second = beyond_noise(fine - medium);
  if (first * second < 0) return {.verdict = Verdict::kOscillates, .error = most - least};
  if (std::fabs(first) <= std::fabs(second) * ratio_of_changes(cells, kLeastOrder))
    return {Verdict::kDiverges};

  const double order = second == 0 ? HUGE_VAL : order_for(cells, first / second);
  const auto rest = [&](double change, double power) {
    return change / std::expm1(power * std::log(cells[1] / cells[2]));
  };
  // A higher order than the formal one is chance, and would promise too small an error.
  const double trusted = std::min(order, kFormalOrder);
  const double error = rest(first / ratio_of_changes(cells, trusted), trusted);
  return {Verdict::kConverges, order, fine + rest(second, order), kSafetyFactor * std::fabs(error)};
}

}  // namespace scree::converge

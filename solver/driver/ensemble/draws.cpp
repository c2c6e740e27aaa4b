#include "scree/solver/driver/ensemble/draws.hpp"

#include <Random123/philox.h>

#include <algorithm>

namespace scree {

FourDraws Draws::operator()(DrawPurpose purpose, std::uint64_t attempt) const {
  const auto word = [](auto value) { return static_cast<std::uint64_t>(value); };
  const auto bits =
      r123::Philox4x64()({{word(id), word(purpose), attempt, 0}}, {{word(seed), word(run)}});
  FourDraws numbers{};
  std::ranges::transform(bits, numbers.begin(), [](std::uint64_t each) {
    return static_cast<double>(each >> 11) * 0x1p-53;
  });
  return numbers;
}

// Shoemake (1992): on the unit sphere in four dimensions, w² + x² and two angles are uniform.
Quaternion uniform_orientation(const FourDraws& draws) {
  const double a = sqrt(draws[0]), b = sqrt(1 - draws[0]);
  const double first = 2 * kPi * draws[1], second = 2 * kPi * draws[2];
  return {a * std::cos(first), {a * std::sin(first), b * std::cos(second), b * std::sin(second)}};
}

// The rotation vector is uniform in a ball.
Quaternion small_turn(double most, const FourDraws& draws) {
  const double half = 0.5 * radians(most) * std::cbrt(draws[0]);
  const double z = 2 * draws[1] - 1, around = 2 * kPi * draws[2], level = sqrt(1 - z * z);
  return {std::cos(half),
          std::sin(half) * Vec3{level * std::cos(around), level * std::sin(around), z}};
}

double normal_cdf(double z) { return 0.5 * std::erfc(-z / std::numbers::sqrt2); }

double normal_quantile(double share) {
  double z = 0;
  for (int halving = 0; halving < 56; ++halving)
    z += std::ldexp(normal_cdf(z) < share ? 4.0 : -4.0, -halving);
  return z;
}

}  // namespace scree

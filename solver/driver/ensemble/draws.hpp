// Counter-based random numbers (Philox; Salmon et al. 2011), decided by the seed, run and id alone.
#pragma once

#include <array>
#include <cstdint>

#include "scree/physics/rotation.hpp"

namespace scree {

// Each purpose has draws of its own, so that asking for one leaves the others as they were. Add new
// ones at the end.
enum class DrawPurpose : std::uint64_t {
  kOrientation,
  kScatter,
  kRock,
  kPlace,
  kThrow,
  kStem,
  kCut,
  kStudy
};

using FourDraws = std::array<double, 4>;

struct Draws {
  std::int64_t seed = 0, run = 0, id = 0;

  // Returns four uniform numbers in [0, 1).
  FourDraws operator()(DrawPurpose purpose, std::uint64_t attempt = 0) const;
};

Quaternion uniform_orientation(const FourDraws& draws);
// A random rotation by up to `most` degrees, about any axis.
Quaternion small_turn(double most, const FourDraws& draws);

// The cumulative standard normal distribution, and its inverse.
double normal_cdf(double z);
double normal_quantile(double share);

}  // namespace scree

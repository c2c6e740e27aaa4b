// Random numbers that the seed, the run and an id alone decide.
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

  // Each in [0, 1).
  FourDraws operator()(DrawPurpose purpose, std::uint64_t attempt = 0) const;
};

Quaternion uniform_orientation(const FourDraws& draws);
// By up to that many degrees, about any axis.
Quaternion small_turn(double most, const FourDraws& draws);

// The share of a standard normal distribution below z, and its inverse.
double normal_cdf(double z);
double normal_quantile(double share);

}  // namespace scree

// Random numbers that depend only on a seed and a place.
#pragma once

#include <cstdint>

#include "scree/physics/plan.hpp"

namespace scree {

// The output function of the SplitMix64 generator (Steele, Lea and Flood 2014), used as a hash.
SCREE_INLINE std::uint64_t splitmix64(std::uint64_t bits) {
  bits += 0x9e3779b97f4a7c15;
  bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
  return bits ^ (bits >> 31);
}

// A counter-based stream of uniform random numbers in [0, 1).
class RandomStream {
 public:
  SCREE_INLINE explicit RandomStream(std::uint64_t seed) : seed_(splitmix64(seed)) {}

  SCREE_INLINE double next() {
    return static_cast<double>(splitmix64(seed_ + splitmix64(++count_)) >> 11) * 0x1p-53;
  }
  SCREE_INLINE Vec3 in(const Box& box) {
    return box.low + each_product({next(), next(), next()}, box.size());
  }
  SCREE_FUNCTION Vec3 in_unit_ball() {
    for (;;) {
      const Vec3 point = in({uniform(-1), uniform(1)});
      if (norm_squared(point) < 1) return point;
    }
  }

 private:
  std::uint64_t seed_, count_ = 0;
};

struct Noise {
  double value;
  Vec2 gradient;
};

// Value noise: random values in [-1, 1] at whole x and y, blended by a cubic in between.
SCREE_FUNCTION Noise value_noise(Vec2 place, std::uint64_t seed) {
  const double i = floor(place.x), j = floor(place.y), u = place.x - i, v = place.y - j;
  const auto node = [&](int di, int dj) {
    const std::uint64_t column = splitmix64(splitmix64(seed) + static_cast<std::int64_t>(i + di));
    const std::uint64_t bits = splitmix64(column + static_cast<std::int64_t>(j + dj));
    return static_cast<double>(bits >> 11) * 0x1p-52 - 1;
  };
  const double first = node(0, 0), by_x = node(1, 0) - first, by_y = node(0, 1) - first,
               by_both = node(1, 1) - first - by_x - by_y;
  const double s = u * u * (3 - 2 * u), t = v * v * (3 - 2 * v);
  return {first + s * by_x + t * by_y + s * t * by_both,
          {6 * u * (1 - u) * (by_x + t * by_both), 6 * v * (1 - v) * (by_y + s * by_both)}};
}

// The lattice of value noise has level lines, so here the seed shifts it too.
SCREE_INLINE Noise shifted_noise(Vec2 place, std::uint64_t seed) {
  const Vec2 shift{0x1p-32 * static_cast<double>(seed >> 32),
                   0x1p-32 * static_cast<std::uint32_t>(seed)};
  return value_noise(place + shift, seed);
}

}  // namespace scree

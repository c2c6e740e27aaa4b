// Clouds of surfaces that have closed forms.
#pragma once

#include <gmock/gmock.h>

#include "scree/physics/noise.hpp"
#include "scree/survey/point_cloud.hpp"
#include "scree/survey/workers.hpp"

namespace scree::survey {

inline const Workers kCrew{2};
// As far out as a national grid.
inline constexpr Vec3 kFar{2'793'000, 5'180'000, 1'400};

inline double gauss(RandomStream& random) {
  const double radius = sqrt(-2 * log(1 - random.next()));
  return radius * std::cos(2 * kPi * random.next());
}

// A point in each square of 0.1 m, over x and y within `half` of 0. A height of NaN leaves a hole.
template <class Height>
Points scan_of(const Height& height, double half, double noise, int seed) {
  RandomStream random(seed);
  Points points;
  const int count = static_cast<int>(std::lround(20 * half));
  for (int n = 0; n < count * count; ++n) {
    const int row = n / count;
    const double x = 0.1 * (n % count + random.next()) - half,
                 y = 0.1 * (row + random.next()) - half;
    if (!std::isnan(height(x, y))) points.push_back({x, y, height(x, y) + noise * gauss(random)});
  }
  return points;
}

inline double level(double /*x*/, double /*y*/) { return 0; }
inline double hills(double x, double y) {
  return 0.5 * x + std::sin(0.9 * x) * std::cos(0.7 * y) + 0.3 * std::sin(1.7 * y + x);
}

inline Points sphere_of(Vec3 centre, double radius, int count) {
  Points points;
  RandomStream random(5);
  while (std::ssize(points) < count)
    points.push_back(centre + radius * unit(random.in_unit_ball()));
  return points;
}

inline Points shifted(Points points, Vec3 by) {
  for (Vec3& point : points) point += by;
  return points;
}

inline auto refuses(const char* cause) {
  return testing::ThrowsMessage<Error>(testing::HasSubstr(cause));
}

}  // namespace scree::survey

// Changes that are thin beside the spacing of the points, so that much of them is rim.
#include "scree/solver/geometry/repair.hpp"
#include "scree/survey/clusters.hpp"
#include "scree/tests/survey/scenes.hpp"

namespace scree::survey {
namespace {

// The points are 0.1 m apart, so change is found from 0.05 m.
constexpr double kNoise = 0.003, kRadius = 2;  // m

struct Mound {
  const char* name;
  double (*height)(double radius);  // m
  double volume;                    // m3
};

constexpr Mound kMounds[] = {
    {"cone", [](double r) { return 0.15 * max(1 - r / kRadius, 0.0); },
     0.15 * kPi* kRadius* kRadius / 3},
    {"paraboloid", [](double r) { return 0.09 * max(1 - square(r / kRadius), 0.0); },
     0.09 * kPi* kRadius* kRadius / 2},
    {"bell", [](double r) { return 0.25 * exp(-square(r)); }, 0.25 * kPi}};

template <class Height>
std::vector<Cluster> clusters_between(const Height& ground, const auto& change_at, double sign,
                                      const io::ChangeSettings& settings = {}) {
  const auto later = [&](double x, double y) { return ground(x, y) + sign * change_at(x, y); };
  const PointCloud before(scan_of(ground, 6, kNoise, 1)), after(scan_of(later, 6, kNoise, 2));
  const NormalGuide guide = guide_along(before, {}, kCrew);
  Change change = measure_change(before, after, settings, 0, guide, kCrew);
  find_clusters(before, after, guide, kCrew, change);
  EXPECT_TRUE((sign > 0 ? change.losses : change.gains).empty());
  return std::move(sign > 0 ? change.gains : change.losses);
}

double slope(double x, double y) { return 0.3 * x + 0.1 * std::sin(0.9 * y); }

TEST(Rim, CountsTowardsGainsAndLosses) {
  for (const Mound& mound : kMounds) {
    const auto change = [&](double x, double y) { return mound.height(std::hypot(x, y)); };
    for (const double sign : {1, -1}) {
      const auto clusters = clusters_between(sign > 0 ? level : slope, change, sign);
      ASSERT_EQ(clusters.size(), 1) << mound.name;
      EXPECT_NEAR(clusters[0].body.volume / mound.volume, 1, 0.07) << mound.name << sign;
      EXPECT_TRUE(find_self_intersections(clusters[0].body.surface).empty()) << mound.name;
    }
  }
}

TEST(Rim, EndsWhereTheUserSays) {
  const auto cone = [](double x, double y) { return kMounds[0].height(std::hypot(x, y)); };
  const auto clusters = clusters_between(level, cone, 1, {.least = 0.075});
  ASSERT_EQ(clusters.size(), 1);
  // Within half its radius, a cone has half its volume.
  EXPECT_NEAR(clusters[0].body.volume / kMounds[0].volume, 0.5, 0.05);
}

// Over the whole scan, the offset alone would be 3 m3 or more.
TEST(Rim, DoesNotSpreadOverAnOffsetBetweenTheScans) {
  for (const double tilt : {0.0, 0.002}) {
    const auto heap = [&](double x, double y) {
      return max(1 - (square(x) + square(y)) / square(kRadius), 0.02 + tilt * x);
    };
    const auto clusters = clusters_between(level, heap, 1);
    ASSERT_EQ(clusters.size(), 1);
    EXPECT_NEAR(clusters[0].body.volume / (2 * kPi), 1, 0.03);
  }
}

}  // namespace
}  // namespace scree::survey

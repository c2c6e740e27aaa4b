// Distances, and the volumes of clusters.
#include "scree/solver/geometry/half_edges.hpp"
#include "scree/survey/clusters.hpp"
#include "scree/tests/survey/scenes.hpp"

namespace scree::survey {
namespace {

struct Compared {
  Compared(Points first, Points second, const io::ChangeSettings& settings = {},
           const Workers& workers = kCrew)
      : before(std::move(first)), after(std::move(second)) {
    const NormalGuide guide = guide_along(before, {}, workers);
    change = measure_change(before, after, settings, 0, guide, workers);
    find_clusters(before, after, guide, workers, change);
  }

  PointCloud before, after;
  Change change;
};

// Its volume is half of pi times its depth times the square of its radius.
double dent(double x, double y, double radius, double depth) {
  return depth * max(1 - (square(x) + square(y)) / square(radius), 0.0);
}

TEST(M3c2, MeasuresAlongTheNormal) {
  const auto slope = [](double x, double /*y*/) { return x; };
  const Compared scans(scan_of(slope, 2, 0, 1), shifted(scan_of(slope, 3, 0, 2), {0, 0, -0.4}));
  for (const M3c2Distance& distance : scans.change.distances)
    ASSERT_NEAR(distance.value, -0.4 / sqrt(2.0), 1e-6);
}

TEST(M3c2, CallsOneInTwentySignificantWhereNothingChanged) {
  const Compared scans(scan_of(level, 10, 0.01, 1), scan_of(level, 10, 0.01, 2));
  const auto significant =
      std::ranges::count(scans.change.distances, true, &M3c2Distance::is_significant);
  EXPECT_NEAR(static_cast<double>(significant) / scans.before.size(), 0.05, 0.015);
  // Two means of 9 pi points each.
  EXPECT_NEAR(scans.change.median_detection(), 1.96 * 0.01 * sqrt(2 / (9 * kPi)), 3e-4);
  EXPECT_TRUE(scans.change.losses.empty());
  EXPECT_TRUE(scans.change.gains.empty());
}

TEST(M3c2, KeepsItsSignUnderAnOverhang) {
  const Compared scans(sphere_of({}, 2, 6000), sphere_of({}, 1.8, 6000), {.depth = 1});
  for (const M3c2Distance& distance : scans.change.distances)
    ASSERT_NEAR(distance.value, -0.2, 0.02);
}

TEST(Clusters, HaveTheVolumesOfTheirClosedFormsOnAnyThreads) {
  const auto later = [](double x, double y) {
    return hills(x, y) - dent(x + 3, y, 2, 1) - dent(x - 3, y - 4, 1.5, 0.6) +
           dent(x - 3, y + 3, 2, 0.8);
  };
  const Points first = shifted(scan_of(hills, 7, 0.01, 1), kFar),
               second = shifted(scan_of(later, 7, 0.01, 2), kFar);
  const Compared scans(first, second);
  const Change& change = scans.change;
  ASSERT_EQ(change.losses.size(), 2);
  ASSERT_EQ(change.gains.size(), 1);
  EXPECT_NEAR(change.losses[0].body.volume / (kPi / 2 * 4), 1, 0.03);
  EXPECT_NEAR(change.losses[1].body.volume / (kPi / 2 * 2.25 * 0.6), 1, 0.05);
  EXPECT_NEAR(change.gains[0].body.volume / (kPi / 2 * 4 * 0.8), 1, 0.03);
  const ChangeVolume& body = change.losses[0].body;
  EXPECT_LT(norm(plan(body.centre - kFar) - Vec2{-3, 0}), 0.03);
  EXPECT_THAT(twin_half_edges(body.surface), testing::Each(testing::Ge(0)));
  EXPECT_NEAR(volume_over(body.surface, [](Vec3 place) { return place.y > kFar.y; }) / body.volume,
              0.5, 0.02);
  EXPECT_EQ(Compared(first, second, {}, Workers{1}).change.losses[0].body.volume, body.volume);

  const PointCloud spliced = with_scars(scans.before, scans.after, change.losses);
  const auto has = [&](double x, double y, double z) {
    return spliced.any_within(kFar + Vec3{x, y, z}, 0.2);
  };
  EXPECT_TRUE(has(-3, 0, later(-3, 0)) && !has(-3, 0, hills(-3, 0)));
  EXPECT_TRUE(has(3, -3, hills(3, -3)) && !has(3, -3, later(3, -3)));
}

TEST(Clusters, SpanAShadowInTheScarAndIgnoreOneBesideIt) {
  const auto later = [](double x, double y) {
    const bool is_hidden = std::hypot(x - 0.5, y) < 0.5 || std::hypot(x + 3.5, y) < 1;
    return is_hidden ? NAN : -dent(x, y, 2, 1);
  };
  const Compared scans(scan_of(level, 6, 0.01, 1), scan_of(later, 6, 0.01, 2));
  ASSERT_EQ(scans.change.losses.size(), 1);
  EXPECT_NEAR(scans.change.losses[0].body.volume / (2 * kPi), 1, 0.05);
  EXPECT_LT(scans.change.losses[0].body.seen, 0.995);
  EXPECT_TRUE(scans.change.gains.empty());
}

TEST(Clusters, ReachWhereTheCylindersDoNot) {
  const auto later = [](double x, double y) { return -dent(x, y, 3, 2); };
  const Compared scans(scan_of(level, 6, 0.01, 1), scan_of(later, 6, 0.01, 2), {.depth = 0.8});
  ASSERT_EQ(scans.change.losses.size(), 1);
  EXPECT_NEAR(scans.change.losses[0].body.volume / (9 * kPi), 1, 0.03);
}

}  // namespace
}  // namespace scree::survey

#include "scree/survey/icp.hpp"

#include "scree/tests/survey/scenes.hpp"

namespace scree::survey {
namespace {

const RigidTransform kDisturbance{
    kFar, {0.3, -0.35, 0.2}, rotation_about(radians(2) * unit(Vec3{1, -2, 3}))};

// The most that a point of the scene is left from its place.
double error_left(const RigidTransform& found) {
  double worst = 0;
  for (const Vec3 point : scan_of(hills, 1, 0, 1)) {
    const Vec3 place = kFar + 8 * point;
    worst = max(worst, norm(found(kDisturbance(place)) - place));
  }
  return worst;
}

template <class Height>
Alignment aligned_with_hills(const Height& later) {
  return align(PointCloud(shifted(scan_of(hills, 8, 0.01, 1), kFar)),
               moved(PointCloud(shifted(scan_of(later, 8, 0.01, 2), kFar)), kDisturbance), kCrew);
}

TEST(Icp, UndoesAMotionFarFromTheOrigin) {
  const Alignment found = aligned_with_hills(hills);
  EXPECT_LT(error_left(found.motion), 0.003);
  EXPECT_EQ(found.free_motions, 0);
}

// Least squares would be off by about a third of the change.
TEST(Icp, IsNotPulledByAThirdThatHasChanged) {
  for (const double change : {0.04, 0.3, 1.5}) {
    const Alignment found = aligned_with_hills(
        [=](double x, double y) { return hills(x, y) - (y > 2.7 ? change : 0); });
    EXPECT_LT(error_left(found.motion), 0.006) << change;
  }
}

TEST(Icp, TakesScansThatOverlapInPart) {
  const auto half = [](double x, double y) { return x < 1 ? hills(x, y) : NAN; };
  const Alignment found =
      align(PointCloud(shifted(scan_of(half, 8, 0.01, 1), kFar)),
            moved(PointCloud(shifted(scan_of(hills, 8, 0.01, 2), kFar)), kDisturbance), kCrew);
  EXPECT_LT(error_left(found.motion), 0.01);
  EXPECT_NEAR(found.overlap, 9.0 / 16, 0.05);
}

TEST(Icp, DoesNotSlideAlongAPlane) {
  const Alignment found =
      align(PointCloud(scan_of(level, 5, 0.01, 1)),
            PointCloud(shifted(scan_of(level, 5, 0.01, 2), {0, 0, 0.3})), kCrew);
  EXPECT_EQ(found.free_motions, 3);
  EXPECT_LT(norm(found.motion.shift - Vec3{0, 0, -0.3}), 0.002);
}

TEST(Icp, RefusesScansOfOtherPlaces) {
  const PointCloud first(scan_of(hills, 5, 0.01, 1));
  for (const Vec3 away : {Vec3{500, 0, 0}, Vec3{0, 10.5, 0}})
    EXPECT_THAT([&] { align(first, PointCloud(shifted(first.points(), away)), kCrew); },
                refuses("do not overlap"));
  const auto other = [](double x, double y) { return std::sin(2 * x) * std::sin(3 * y); };
  EXPECT_THAT([&] { align(first, PointCloud(scan_of(other, 5, 0.01, 2)), kCrew); },
              refuses("do not overlap"));
}

TEST(Pairs, GiveTheMotionUnlessTheyAreInALine) {
  const Points to = shifted({{0, 0, 0}, {9, 1, 2}, {3, 7, -1}}, kFar);
  Points from(3);
  std::ranges::transform(to, from.begin(), kDisturbance);
  EXPECT_LT(error_left(motion_between(from, to)), 1e-7);
  const Points line{{0, 0, 0}, {1, 1, 1}, {3, 3, 3}};
  EXPECT_THAT([&] { motion_between(line, line); }, refuses("not in a line"));
}

}  // namespace
}  // namespace scree::survey

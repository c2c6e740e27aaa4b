// Searching, thinning and cleaning.
#include <set>

#include "scree/survey/clean.hpp"
#include "scree/tests/survey/scenes.hpp"

namespace scree::survey {
namespace {

TEST(PointCloud, FindsWhatASearchOfAllPointsFinds) {
  Points points = shifted(scan_of(hills, 3, 0.05, 1), kFar);
  points.insert(points.end(), 100, kFar);
  points.push_back(kFar + uniform(1e5));
  const PointCloud cloud(points);
  RandomStream random(2);
  Neighbours found;
  for (int n = 0; n < 50; ++n) {
    const Vec3 place = kFar + 4 * random.in_unit_ball();
    std::vector<double> all(points.size());
    std::ranges::transform(points, all.begin(), [&](Vec3 point) { return norm(point - place); });
    std::ranges::sort(all);
    cloud.nearest(place, 9, found);
    for (int k = 0; k < 9; ++k) EXPECT_NEAR(norm(cloud[found[k].index] - place), all[k], 1e-12);
    cloud.within(place, 1, found);
    EXPECT_EQ(std::ssize(found), std::ranges::lower_bound(all, 1.0) - all.begin());
    EXPECT_EQ(cloud.any_within(place, 1), all[0] < 1);
  }
}

TEST(PointCloud, KnowsItsSpacing) {
  EXPECT_NEAR(PointCloud(scan_of(level, 5, 0, 1)).spacing(), 0.1, 0.004);
}

TEST(Thinning, KeepsOneOfTheGivenPointsInEachCube) {
  const Points points = shifted(scan_of(level, 2, 0, 1), {0, 0, 0.2});
  const PointCloud all(points);
  std::set<std::pair<double, double>> squares;
  const Points kept = voxel_downsampled(points, 0.5, Thinning::kCentral);
  for (const Vec3 point : kept) {
    EXPECT_EQ(all.nearest(point).distance_squared, 0);
    squares.emplace(floor(point.x / 0.5), floor(point.y / 0.5));
  }
  EXPECT_EQ(kept.size(), 64);
  EXPECT_EQ(squares.size(), 64);
}

TEST(Outliers, GoWhileASparseFarEndStays) {
  Points points = scan_of(level, 4, 0.01, 1);
  for (const Vec3 point : scan_of(level, 1, 0, 2)) points.push_back(8 * point + Vec3{20, 0, 0});
  const auto ground = std::ssize(points);
  for (int n = 0; n < 7; ++n) points.push_back({n - 3.0, 0.3 * n, n % 2 == 0 ? 0.6 : -2.0});
  PointCloud cloud(points);
  const RejectMask marks = find_outliers(cloud, 2.5, kCrew);
  cloud = without(std::move(cloud), marks);
  EXPECT_EQ(cloud.size(), ground);
  EXPECT_LT(cloud.bounds().size().z, 0.1);
}

TEST(Vegetation, GoesByShapeWhileALedgeAndTheGroundBeneathStay) {
  Points points = scan_of([](double x, double) { return x > 2 ? 1.5 : 0; }, 6, 0.01, 1);
  for (const Vec3 p :
       scan_of([](double x, double) { return x > 0 && x < 1.5 ? 0 : NAN; }, 6, 0.01, 2))
    points.push_back({2 + p.z, p.y, p.x});
  const auto rock = static_cast<double>(points.size());
  RandomStream random(3);
  const std::array<Vec3, 2> bushes{{{-2, -2, 1}, {-3, 3, 0.9}}};
  for (int n = 0; n < 3000; ++n) points.push_back(bushes[n % 2] + 0.8 * random.in_unit_ball());

  PointCloud cloud(points);
  const RejectMask marks = find_vegetation(cloud, {}, 0.15, kCrew);
  cloud = without(std::move(cloud), marks);
  const auto foliage =
      std::ranges::count_if(cloud.points(), [](Vec3 p) { return p.x < 0 && p.z > 0.09; });
  EXPECT_LT(foliage, 0.03 * 3000);
  EXPECT_GT(cloud.size() - foliage, 0.99 * rock);
}

}  // namespace
}  // namespace scree::survey

// The BVH's queries give what testing every item gives.
#include "scree/solver/geometry/bvh.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <utility>

#include "scree/physics/noise.hpp"

namespace scree {
namespace {

std::vector<Vec3> scattered(int count) {
  RandomStream random(count);
  std::vector<Vec3> points(count);
  for (Vec3& point : points) point = random.in({{}, {9, 5, 2}});
  return points;
}

TEST(Bvh, FindsEachOverlapOnceAfterItsItemsHaveMoved) {
  for (const int count : {0, 1, 5, 1000}) {
    std::vector<Vec3> points = scattered(count);
    Bvh tree(points, 4);
    std::ranges::reverse(points);
    const auto box_of = [&](int i) { return Box{points[i], points[i]}.grown(0.3); };
    tree.fit([&](int item) { return box_of(tree.order[item]); });
    for (const Vec3& place : scattered(20)) {
      const Box query = Box{place, place}.grown(0.5);
      std::vector<int> visits(count);
      tree.view().each_near(query, [&](int item) { ++visits[tree.order[item]]; });
      for (int i = 0; i < count; ++i) {
        EXPECT_GE(visits[i], box_of(i).meets(query) ? 1 : 0);
        EXPECT_LE(visits[i], 1);
      }
    }
  }
}

TEST(Bvh, FindsTheNearestPointAmongAFew) {
  const std::vector<Vec3> points = scattered(4000);
  Bvh tree(points, 4);
  tree.fit([&](int item) { return Box{points[tree.order[item]], points[tree.order[item]]}; });
  for (const Vec3& place : scattered(20)) {
    double nearest = kInfinity, expected = kInfinity;
    int visits = 0;
    tree.view().cheapest_first([&](const Box& box) { return box.distance_squared(place); }, nearest,
                               [](double, int) { return false; },
                               [&](int item) {
                                 nearest =
                                     min(nearest, norm_squared(points[tree.order[item]] - place));
                                 ++visits;
                               });
    for (const Vec3& point : points) expected = min(expected, norm_squared(point - place));
    EXPECT_DOUBLE_EQ(nearest, expected);
    EXPECT_LT(visits, 100);
  }
}

TEST(Bvh, StaysWithinItsDepthHoweverUnevenTheSplits) {
  const Bvh tree(1000, 1, [](int first, int /*end*/) { return first + 1; });
  EXPECT_LE(std::ssize(tree.level_starts) - 2, BvhView::kMaxDepth);
  int next = 0;
  tree.view().each_leaf([](const Box&) { return true; },
                        [&](int first, int end) { EXPECT_EQ(first, std::exchange(next, end)); });
  EXPECT_EQ(next, 1000);
}

}  // namespace
}  // namespace scree

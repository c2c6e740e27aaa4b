#include "scree/physics/contact/gjk.hpp"

#include "scree/solver/dem/bodies/hulls.hpp"
#include "scree/tests/solver/crowds.hpp"

namespace scree::test {
namespace {

SCREE_FUNCTION ClosestPoints nearest_of(const PosedHull& first, const Hull& second) {
  const Vec3 guess = unit(first.pose.position);
  return gjk_closest_points(first, second, guess, gap_along(first, second, guess), 0.003,
                            kInfinity);
}

// A plane that is as far from both as two of their points are apart proves the distance.
TEST(ClosestPoints, HasTheDistanceOfHullsThatAreApartAndTheDepthOfThoseThatJustOverlap) {
  const std::vector shapes{box_shape({1, 0.7, 0.5}), eota_shape({0.9, 0.9, 0.9}), angular_shape(3)};
  const std::vector<BlockRelease> blocks{{.shape = 0}, {.shape = 1}, {.shape = 2}};
  const dem::Hulls hulls(shapes, blocks);
  RandomStream random(1);
  for (int trial = 0; trial < 2000; ++trial) {
    const int a = trial % 3, b = trial / 3 % 3;
    const Quaternion turn =
        trial % 10 == 0 ? Quaternion{}
                        : uniform_orientation({random.next(), random.next(), random.next()});
    Pose pose{1.7 * unit(random.in_unit_ball()), rotation_matrix(turn)};
    const ClosestPoints apart = nearest_of({hulls[a], pose}, hulls[b]);
    const Placed second(shapes[b], {{}, identity()});
    ASSERT_NEAR(Placed(shapes[a], pose).lowest(apart.normal) + second.lowest(-apart.normal),
                apart.gap, 1e-12);
    ASSERT_NEAR(norm(apart.anchor_a - apart.anchor_b), apart.gap, 1e-6);
    ASSERT_LT(distance_to(shapes[a].hull, pose.to_body(apart.anchor_a)), 1e-9);
    ASSERT_LT(distance_to(shapes[b].hull, apart.anchor_b), 1e-9);

    pose.position -= (apart.gap + 0.005) * apart.normal;
    const ClosestPoints within =
        gjk_closest_points({hulls[a], pose}, hulls[b], apart.normal, -0.005, 0.003, kInfinity);
    // It may find a way out that is not the shortest, but never a worse one than its guess.
    ASSERT_LE(within.gap, widest_gap(Placed(shapes[a], pose), second) + 1e-7);
    ASSERT_GE(within.gap, -0.005 - 1e-7);
  }
}

}  // namespace
}  // namespace scree::test

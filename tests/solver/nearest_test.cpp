#include "scree/physics/contact/nearest.hpp"

#include "scree/solver/dem/blocks/hulls.hpp"
#include "scree/tests/solver/crowds.hpp"

namespace scree::test {
namespace {

SCREE_FUNCTION Nearest nearest_of(const Solid& first, const Hull& second) {
  const Vec3 guess = unit(first.pose.position);
  return find_nearest(first, second, guess, gap_along(first, second, guess), 0.003, kInfinity);
}

// A plane that is as far from both as two of their points are apart proves the distance.
TEST(Nearest, HasTheDistanceOfHullsThatAreApartAndTheDepthOfThoseThatJustOverlap) {
  const std::vector shapes{box_shape({1, 0.7, 0.5}), eota_shape({0.9, 0.9, 0.9}), angular_shape(3)};
  const std::vector<BlockRelease> blocks{{.shape = 0}, {.shape = 1}, {.shape = 2}};
  const rigid::Hulls hulls(shapes, blocks);
  RandomStream random(1);
  for (int trial = 0; trial < 2000; ++trial) {
    const int a = trial % 3, b = trial / 3 % 3;
    const Quaternion turn =
        trial % 10 == 0 ? Quaternion{}
                        : uniform_orientation({random.next(), random.next(), random.next()});
    Pose pose{1.7 * unit(random.in_unit_ball()), rotation_matrix(turn)};
    const Nearest apart = nearest_of({hulls[a], pose}, hulls[b]);
    const Placed second(shapes[b], {{}, identity()});
    ASSERT_NEAR(Placed(shapes[a], pose).lowest(apart.normal) + second.lowest(-apart.normal),
                apart.gap, 1e-12);
    ASSERT_NEAR(norm(apart.on_first - apart.on_second), apart.gap, 1e-6);
    ASSERT_LT(distance_to(shapes[a].hull, pose.to_body(apart.on_first)), 1e-9);
    ASSERT_LT(distance_to(shapes[b].hull, apart.on_second), 1e-9);

    pose.position -= (apart.gap + 0.005) * apart.normal;
    const Nearest within =
        find_nearest({hulls[a], pose}, hulls[b], apart.normal, -0.005, 0.003, kInfinity);
    // It may find a way out that is not the shortest, but never a worse one than its guess.
    ASSERT_LE(within.gap, widest_gap(Placed(shapes[a], pose), second) + 1e-7);
    ASSERT_GE(within.gap, -0.005 - 1e-7);
  }
}

}  // namespace
}  // namespace scree::test

// Shapes, sizes and fills.
#include "scree/solver/dem/grains/grading.hpp"
#include "scree/tests/solver/grains/beds.hpp"

namespace scree::test {
namespace {

using testing::HasSubstr;

TEST(Clumps, WeighWhatTheirSpheresDo) {
  // Two that only touch, on a slant.
  const grains::Clump pair =
      grains::clump_of({{{5, 5, 5}, 1}, {Vec3{5, 5, 5} + 2 * unit(Vec3{1, 2, 3}), 1}});
  const double radius = 0.5 / std::cbrt(2);
  EXPECT_NEAR(pair.pebbles[0].radius, radius, 1e-3);
  EXPECT_NEAR(pair.reach, 2 * radius, 2e-3);
  std::array moments{pair.inertia.x, pair.inertia.y, pair.inertia.z};
  std::ranges::sort(moments);
  EXPECT_NEAR(moments[0] / square(radius), 0.4, 0.005);
  EXPECT_NEAR(moments[2] / square(radius), 1.4, 0.01);
  const Vec3 axis = unit(pair.pebbles[1].centre);
  EXPECT_NEAR(dot(axis, each_product(pair.inertia, axis)), moments[0], 1e-5);
}

TEST(Clumps, FitAMeshWithItsInertia) {
  const grains::Clump clump = grains::fitted_to(box_shape({3, 1.5, 1}).surface, 24);
  std::array moments{clump.inertia.x, clump.inertia.y, clump.inertia.z};
  std::ranges::sort(moments);
  const double size = square(std::cbrt(4.5 * 6 / kPi));
  EXPECT_NEAR(moments[0] / (3.25 / 12 / size), 1, 0.1);
  EXPECT_NEAR(moments[2] / (11.25 / 12 / size), 1, 0.1);
}

TEST(Fills, FollowTheirSieveCurveWithoutOverlap) {
  Scene scene = bin_scene(1, 40, 40, Periodic::kBoth);
  add_grains(scene, {}, {40, 40, 12}).grading = {{0.005, 0}, {0.01, 0.3}, {0.02, 1}};
  Running run(scene);
  double all = 0, fine = 0;
  for (const SphereRecord& sphere : spheres_of(run)) {
    all += pow(sphere.radius, 3), fine += sphere.radius < 0.005 ? pow(sphere.radius, 3) : 0;
  }
  EXPECT_NEAR(fine / all, 0.3, 0.03);
  EXPECT_GT(4 * kPi / 3 * all / (0.4 * 0.4 * 0.12), 0.45);
  EXPECT_LT(run->grains()->stats().most_overlap, 1e-9);
}

TEST(Fills, LeaveOutTerrainBlocksAndLaterGrains) {
  Scene scene = empty_scene(1);
  scene.terrain = {{height_field(square_of(1), 4, 4, [](double x, double) { return 0.3 * x; })}};
  add_block(scene, box_shape(uniform(0.04)), {0.03, 0.03, 0.06}).is_fixed = true;
  add_grains(scene, {0, 0, 0}, {12, 12, 10});
  add_grains(scene, {6, 6, 4}, {12, 12, 10}).clump = grains::elongated(3);
  Running run(scene);
  EXPECT_LT(run->grains()->stats().most_overlap, 1e-5);
  for (const SphereRecord& sphere : spheres_of(run))
    ASSERT_GT(sphere.position.z, 0.3 * sphere.position.x);
}

TEST(Fills, KeepWithinAMesh) {
  Scene scene = empty_scene(1);
  Population& population = add_grains(scene, uniform(-6), uniform(6));
  population.mesh = sphere_shape(0.06).surface;
  Running run(scene);
  EXPECT_NEAR(static_cast<double>(spheres_of(run).size()) / pow(12, 3), 0.53, 0.07);
  for (const SphereRecord& sphere : spheres_of(run)) ASSERT_LT(norm(sphere.position), 0.06);
}

TEST(Fills, AreRefusedByName) {
  Scene scene = empty_scene(1);
  add_grains(scene, {}, {5, 5, 5});
  Population& population = add_grains(scene, {6, 0, 0}, {10, 1, 5});
  EXPECT_THAT(refusal(scene),
              HasSubstr("grains.1: its largest grains are 0.011 m across, too large"));
  population.box.high.y = 0.05, population.count = 1000;
  EXPECT_THAT(refusal(scene), HasSubstr("grains.1.count is 1000, but the fill has room for"));
  population.count.reset(), population.box.high = uniform(100);
  EXPECT_THAT(refusal(scene), HasSubstr("too many for any memory"));
}

}  // namespace
}  // namespace scree::test

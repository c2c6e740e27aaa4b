// Blocks and points together.
#include <gmock/gmock.h>

#include "scree/tests/solver/scenes.hpp"

namespace scree::test {
namespace {

struct Strike {
  double density;
  int substeps;
};

class FreeStrike : public testing::TestWithParam<Strike> {};

TEST_P(FreeStrike, KeepsMomentaAndAddsNoEnergy) {
  Scene scene = sand_scene(0.063, 0.04, {{0, 0, 0}, {0.4, 0.48, 0.48}});
  scene.run.gravity = {};
  scene.grid.step = 4.5e-4;
  scene.run.step = *scene.grid.step * GetParam().substeps;
  BlockRelease& block = add_block(scene, eota_shape(uniform(0.24)), {-0.2, 0.27, 0.2});
  block.density = GetParam().density;
  block.orientation = turn_about({1, 2, 3}, 25);
  block.velocity = {6, 0.5, 1};
  block.spin = {3, -8, 5};

  // APIC and the coupling keep angular momentum exactly, which an elastic body shows. Points that
  // flow are shifted, and with FLIP they do not move with their own velocity. Each leaves an error.
  for (const auto& [is_exact, tolerance] : {std::pair(false, 1e-3), {true, 1e-11}}) {
    if (is_exact) {
      scene.grid.transfer_loss = 1;
      scene.materials[0].model = Elastic{{.young = 1e6}};
    }
    Running run(scene);
    const Totals start = run->totals();
    run.finish([&, within = tolerance] {
      const Totals now = run->totals();
      ASSERT_LT(norm(now.momentum - start.momentum), 1e-12 * norm(start.momentum));
      ASSERT_LT(norm(now.angular_momentum - start.angular_momentum),
                within * norm(start.angular_momentum));
      ASSERT_LT(now.kinetic + now.elastic, start.kinetic * (1 + 1e-9));
    });
    EXPECT_LT(run.block().velocity.x, 5);
    EXPECT_GT(run.top_point_speed(), 1e-4);
  }
}

// The lightest is 5,000 times less dense than the sand.
INSTANTIATE_TEST_SUITE_P(Coupling, FreeStrike,
                         testing::Values(Strike{8000, 1}, Strike{8000, 10}, Strike{30, 1},
                                         Strike{30, 10}, Strike{0.3, 1}));

Scene bed_in_a_box(double duration) {
  Scene scene = sand_scene(duration, 0.05, {{0, 0, 0}, {0.8, 0.8, 0.3}});
  scene.domain = {{{0, 0, 0}, {0.8, 0.8, 1}}};
  return scene;
}

TEST(Coupling, BedSleepsUntilABlockComesNear) {
  Scene scene = bed_in_a_box(2);
  scene.run.step = 0.002;
  add_block(scene, sphere_shape(0.15), {0.4, 0.4, 15});
  Running run(scene);
  while (run.block().position.z > 1.5) run->step();
  const double every_step =
      run->time() / forecast(scene, *make_world(scene, {}), {}).back().dt * run->points().initial;
  EXPECT_LT(run->points().steps, 0.15 * every_step);
  run.finish();
  EXPECT_LT(norm(run.block().velocity), 2);
  EXPECT_GT(run->points().steps, 0.1 * every_step);
}

TEST(Coupling, FailingSlopeDoesNotSleep) {
  Scene scene = sand_scene(0.4, 0.05, {{0, 0, 0}, {0.3, 0.2, 0.4}});
  scene.domain = {{{0, 0, 0}, {2, 0.2, 1}}};
  const double alone = Running(scene).finish()->totals().potential;
  add_block(scene, sphere_shape(0.1), {1.9, 0.1, 0.1}).density = 1e-6;
  EXPECT_NEAR(Running(scene).finish()->totals().potential, alone, 1e-4 * alone);
}

TEST(Coupling, SlowFallOrDriftDoesNotSleep) {
  for (const auto& [gravity, drift] : {std::pair(0.005, 0.0), {0.0, 0.009}}) {
    Scene scene = sand_scene(1, 0.05, {{0, 0, 0}, {0.1, 0.1, 0.1}});
    scene.run.gravity = {0, 0, -gravity};
    scene.fills[0].velocity = {0, 0, -drift};
    const double start = Running(scene).vectors(PointQuantity::kPosition)[0].z;
    add_block(scene, sphere_shape(0.1), {50, 0, 0});
    EXPECT_NEAR(start - Running(scene).finish().vectors(PointQuantity::kPosition)[0].z,
                drift + gravity / 2, 1e-5);
  }
}

TEST(Coupling, SlabSlidesOverABedWithCoulombFriction) {
  // The bed's surface lies on a grid line, and between two.
  for (const double surface : {0.3, 0.325}) {
    for (const double friction : {0.0, 0.2}) {
      Scene scene = sand_scene(0.6, 0.05, {{0, 0, 0}, {4, 1, surface}});
      scene.domain = {{{0, 0, 0}, {4, 1, 2}}, Wall::kSlip, Wall::kStick, true};
      scene.materials = {{.density = 1600, .model = Elastic{{.young = 1e7}}}};
      BlockRelease& slab = add_block(scene, box_shape({0.8, 1, 0.3}), {1, 0.5, surface + 0.15});
      slab.velocity = {3, 0, 0};
      slab.friction = friction;
      const double speed = Running(scene).finish().block().velocity.x;
      std::cout << "friction " << friction << " acts as " << (3 - speed) / (0.6 * kGravity) << '\n';
      EXPECT_NEAR((3 - speed) / (0.6 * kGravity), friction, 0.01);
    }
  }
}

TEST(Coupling, SandBearsASlabAndBothComeToRest) {
  Scene scene = bed_in_a_box(3);
  scene.run.stop_at_rest = true;
  add_block(scene, box_shape({0.4, 0.4, 0.12}), {0.4, 0.4, 0.37}).density = 1000;
  Running run(scene);
  EXPECT_EQ(run.finish().block().fate, Fate::kStopped);
  EXPECT_LT(run->time(), 3);
  EXPECT_NEAR(run.block().position.z, 0.36, 0.05);
}

// A heavy wall sweeps along a channel full of sand. Returns how many points get behind it.
int leak_through_wall(double cells) {
  Scene scene = sand_scene(0.5, 0.02, {{0.2, 0, 0}, {0.6, 1, 0.12}});
  scene.domain = {{{0, 0, 0}, {1.5, 1, 1}}, Wall::kSlip, Wall::kSlip, true};
  BlockRelease& wall = add_block(scene, box_shape({0.02 * cells, 1, 0.6}), {0.15, 0.5, 0.3});
  wall.density = 1e9;
  wall.velocity = {1, 0, 0};
  Running run(scene);
  run.finish();
  return static_cast<int>(std::ranges::count_if(
      run.vectors(PointQuantity::kPosition),
      [&](Vec3 place) { return place.x < run.block().position.x - 0.01 * cells; }));
}

TEST(Coupling, MovingWallHoldsSandOrIsRefused) {
  EXPECT_EQ(leak_through_wall(3), 0);
  EXPECT_EQ(leak_through_wall(2), 0);
  EXPECT_THAT([] { leak_through_wall(1); },
              testing::ThrowsMessage<Error>(testing::HasSubstr("grid.cell to 0.01 m")));
  EXPECT_THAT([] { leak_through_wall(0.5); },
              testing::ThrowsMessage<Error>(testing::HasSubstr("grid.cell to 0.005 m")));
}

}  // namespace
}  // namespace scree::test

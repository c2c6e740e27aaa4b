// A crowd's contacts against closed forms and conservation laws.
#include "scree/tests/solver/crowds.hpp"

namespace scree::test {
namespace {

const Shape kCube = box_shape(uniform(1));

TEST(Crowd, StackOfTenCubesStands) {
  for (const bool may_sleep : {true, false}) {
    Scene scene = crowd_scene(60);
    scene.run.may_sleep = may_sleep;
    for (int n = 0; n < 10; ++n) {
      // Each is dropped a little, askew and off centre.
      add_block(scene, kCube, {0.03 * std::sin(n), 0.03 * std::cos(3 * n), 0.51 + 1.01 * n})
          .orientation = turn_about({0, 0, 1}, 7 * n);
    }
    Running run(scene);
    const BlockRecord top = run.finish().block(9);
    printf("top cube %.1f mm aside and %.1f mm low\n", 1e3 * top.run_out(),
           1e3 * (9.5 - top.position.z));
    EXPECT_EQ(top.fate, Fate::kStopped);
    EXPECT_LT(top.run_out(), 0.02);
    EXPECT_NEAR(top.position.z, 9.5, 0.02);
  }
}

TEST(Crowd, PileStaysStillForAMinuteWithoutSleep) {
  // For the figure in the docs, set SCREE_FULL_SIZE.
  const int across = std::getenv("SCREE_FULL_SIZE") ? 20 : 5;
  Scene scene = crowd_scene(72);
  scene.run.step = 0.005;
  scene.run.may_sleep = false;
  const double wall = 0.42 * across;
  scene.domain = Domain{{{-0.3, -0.3, -1}, {wall, wall, 10}}};
  add_lattice(scene, across, 8);
  Running run(scene);
  while (run->time() < 12) run->step();
  const std::vector<BlockRecord> settled = run->blocks(), last = run.finish()->blocks();
  double farthest = 0, lowest = 0;
  for (const BlockRecord& block : last)
    farthest = max(farthest, norm(block.position - settled[block.id].position));
  const std::vector<Placed> hulls = placed(scene, last);
  for (const Placed& hull : hulls) lowest = min(lowest, hull.lowest({0, 0, 1}) / hull.size);
  const double overlap = max(deepest_overlap(hulls), -lowest);
  printf("%zu blocks move by %.3f mm at most, and overlap by %.2f %%\n", last.size(),
         1e3 * farthest, 100 * overlap);
  EXPECT_LT(farthest, 2e-3);
  EXPECT_LT(overlap, 0.02);
}

TEST(Crowd, BlocksSlideAndRollAsOnAnIncline) {
  for (const double step : {0.004, 0.001}) {
    const auto way = [&](const Shape& shape, const Ground& ground) {
      Scene scene = crowd_scene(2, ground);
      scene.run.step = step;
      scene.run.gravity = {4, 0, -8};
      add_block(scene, shape, {0, 0, 0.5});
      add_escort(scene);
      return Running(scene).finish().block().position.x;
    };
    // A step's travel is that of its last velocity.
    const double time_squared = 2 * (2 + step);
    EXPECT_NEAR(way(kCube, {0.3}), 0.5 * (4 - 0.3 * 8) * time_squared, 2e-3);
    EXPECT_NEAR(way(kCube, {0.6}), 0, 1e-4);
    EXPECT_NEAR(way(sphere_shape(0.5), {0.6}), 0.5 * 4 * 5 / 7 * time_squared, 0.01);
    EXPECT_NEAR(way(sphere_shape(0.5), {.friction = 0.6, .rolling = 0.2}),
                0.5 * (4 - 0.2 * 8) * 5 / 7 * time_squared, 0.01);
  }
}

TEST(Crowd, SlidesOverJointsWithoutATrip) {
  Scene scene = crowd_scene(1.2);
  add_block(scene, kCube, {0, 0, 1.5}).velocity = {5, 0, 0};
  for (int n = 0; n < 8; ++n) add_block(scene, kCube, {1.0 * n, 0, 0.5}).is_fixed = true;
  for (BlockRelease& block : scene.blocks) block.friction = 0;
  EXPECT_LT(norm(Running(scene).finish().block().position - Vec3{6, 0, 1.5}), 0.01);
}

TEST(Crowd, GroundLawsBrakeAsTheyDoALoneBlock) {
  const Ground grounds[] = {{.friction = 0.2, .drag = 0.5},
                            {.friction = 0.2, .friction_max = 0.9, .hardening = 1},
                            {.friction = 0.5, .scar_strength = 5e6}};
  for (const Ground& ground : grounds) {
    Scene scene = level_scene(6, ground);
    scene.run.step = 0.001;
    add_block(scene, box_shape({2, 2, 0.5}), {0, 0, 0.3}).velocity = {6, 0, -4};
    const Vec3 alone = Running(scene).finish().block().position;
    add_escort(scene);
    const Vec3 escorted = Running(scene).finish().block().position;
    EXPECT_NEAR(escorted.x, alone.x, 0.03 * alone.x);
    EXPECT_NEAR(escorted.z, alone.z, 0.01);
  }
}

TEST(Crowd, FencesAndStemsStopItsBlocks) {
  Scene scene = crowd_scene(3, {0});
  scene.lines = {{"net", {{{5, -2}, {5, 2}}}, {3, 1e6}}};
  scene.stems = {{{3, -6}, 0.3, 10, 1e6}, {{3, -12}, 0.3, 10, 0.5 * 2700 * 16}};
  for (const double y : {0, -6, -12}) add_block(scene, kCube, {0, y, 0.5}).velocity = {5, 0, 0};
  add_escort(scene);
  Running run(scene);
  EXPECT_EQ(run.finish().block(0).held_by, 0);
  EXPECT_NEAR(run.block(1).position.x, 2.2, 0.02);
  EXPECT_NEAR(run.block(2).velocity.x, 3, 0.02);
}

TEST(Crowd, CollisionHasItsRestitution) {
  for (const Shape& shape : {kCube, sphere_shape(0.5)}) {
    Scene scene = space_scene(1);
    add_block(scene, shape, {-2.013, 0, 0}).velocity = {4, 0, 0};
    add_block(scene, shape, {}).density = 3 * 2700;
    for (BlockRelease& block : scene.blocks) block.restitution = 0.5;
    Running run(scene);
    EXPECT_NEAR(run.finish().block(0).velocity.x, -0.5, 0.01);
    EXPECT_NEAR(run.block(1).velocity.x, 1.5, 0.01);
  }
}

TEST(Crowd, CloudKeepsItsMomentumAndGainsNoEnergy) {
  for (const double restitution : {0.0, 0.5, 0.9}) {
    Scene scene = space_scene(1);
    add_lattice(scene, 6, 6);
    RandomStream random(2);
    for (BlockRelease& block : scene.blocks) {
      block.velocity = 3 * (uniform(1.2) - block.position) + 2 * random.in_unit_ball();
      block.spin = 10 * random.in_unit_ball();
      block.restitution = restitution;
    }
    Running run(scene);
    const Totals start = run->totals();
    double last = start.kinetic, gain = 0;
    run.finish([&] { gain = max(gain, run.energy() / std::exchange(last, run.energy()) - 1); });
    const double scale = sqrt(2 * start.mass * start.kinetic);
    printf("restitution %g: a step adds %.1e of the energy at most\n", restitution, gain);
    EXPECT_LT(norm(run->totals().momentum - start.momentum), 1e-12 * scale);
    EXPECT_LT(norm(run->totals().angular_momentum - start.angular_momentum), 2e-3 * scale);
    EXPECT_LT(gain, 1e-3);
    EXPECT_LT(last, start.kinetic);
  }
}

TEST(Crowd, SleepingRowWakesAndSharesABlow) {
  Scene scene = crowd_scene(2.5, {0});
  scene.run.sweeps = 200;
  add_block(scene, kCube, {-5, 0, 0.5}).velocity = {2, 0, 0};
  for (int n = 0; n < 7; ++n) add_block(scene, kCube, {1.0 * n, 0, 0.5});
  Running run(scene);
  while (run->time() < 1) run->step();
  const std::int64_t before = run->crowd().block_steps;
  run->step();
  EXPECT_EQ(run->crowd().block_steps, before + 1);
  EXPECT_NEAR(run.finish()->totals().momentum.x, 2 * 2700, 1e-6);
  EXPECT_NEAR(run.block(7).velocity.x, 2.0 / 8, 0.01);
}

TEST(Crowd, FastSmallBlocksStayAboveRoughGround) {
  const Height height = [](double x, double y) {
    return 0.3 * std::sin(3 * x) * std::sin(2 * y) + 0.02 * (x * x + y * y);
  };
  Scene scene = crowd_scene(1.5);
  scene.run.step = 0.01;
  scene.terrain[0].mesh = height_field(square_of(30), 200, 200, height);
  add_lattice(scene, 8, 8);
  for (BlockRelease& block : scene.blocks) {
    block.position.z += 3;
    block.velocity = {0, 3, -40}, block.spin = {60, 0, 0};
  }
  for (const BlockRecord& block : Running(scene).finish()->blocks()) {
    ASSERT_NE(block.fate, Fate::kExited);
    ASSERT_GT(block.height, 0);
  }
}

TEST(Crowd, BoulderRestsOnPebblesOfAThousandthOfItsMass) {
  for (const double height : {1.21, 1.25, 1.3, 1.4, 1.6}) {
    Scene scene = crowd_scene(5);
    add_block(scene, box_shape(uniform(2)), {0, 0, height});
    for (const double x : {-0.7, 0.7}) {
      for (const double y : {-0.7, 0.7}) add_block(scene, box_shape(uniform(0.2)), {x, y, 0.1});
    }
    const BlockRecord boulder = Running(scene).finish().block();
    EXPECT_EQ(boulder.fate, Fate::kStopped) << height;
    EXPECT_NEAR(boulder.position.z, 1.2, 0.005) << height;
    EXPECT_LT(boulder.run_out(), 0.005) << height;
  }
}

TEST(Crowd, HollowBlockHoldsWhatFallsIntoIt) {
  Scene scene = crowd_scene(3);
  Shape trough = box_shape({3, 1, 1});
  for (const double x : {-1.25, 1.25})
    trough.parts.push_back(as_part(transformed(box_shape({0.5, 1, 1}).hull, 1, {x, 0, 0})));
  trough.parts.push_back(as_part(transformed(box_shape({2, 1, 0.2}).hull, 1, {0, 0, -0.4})));
  add_block(scene, box_shape(uniform(0.5)), {0.2, 0, 2});
  add_block(scene, trough, {0, 0, 0.5});
  EXPECT_NEAR(Running(scene).finish().block().position.z, 0.45, 0.01);
}

}  // namespace
}  // namespace scree::test

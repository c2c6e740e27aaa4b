// Blocks in flight, against each other, and in a domain.
#include <gmock/gmock.h>

#include "scree/tests/solver/scenes.hpp"

namespace scree::test {
namespace {

TEST(BlockMotion, FlightIsAParabola) {
  Scene scene = empty_scene(2);
  scene.run.step = 0.03;
  add_block(scene, eota_shape(uniform(1)), {1, 2, 3}).velocity = {4, 5, 6};
  EXPECT_LT(norm(Running(scene).finish().block().position - Vec3{9, 12, 15 - 2 * kGravity}), 1e-12);
}

TEST(BlockMotion, FreeSpinKeepsEnergyMomentumAndAxis) {
  for (const double rate : {10.0, 100.0}) {
    Scene scene = weightless(20);
    scene.run.step = 0.01;
    add_block(scene, box_shape({3, 2, 1}), {}).spin = rate * Vec3{0.01, 0.01, 1};
    Running run(scene);
    const Totals start = run->totals();
    run.finish([&] { ASSERT_GT(rotation_matrix(run.block().orientation).z.z, std::cos(0.03)); });
    EXPECT_NEAR(run->totals().kinetic, start.kinetic, 1e-11 * start.kinetic);
    // From the reported spin, with the inertia of a box.
    const BlockRecord box = run.block();
    const Mat3 rotation = rotation_matrix(box.orientation);
    const Vec3 momentum =
        rotation * each_product(box.mass / 12 * Vec3{5, 10, 13}, box.spin * rotation);
    EXPECT_LT(norm(momentum - start.angular_momentum), 1e-11 * norm(momentum));
  }
}

TEST(BlockMotion, SymmetricTopPrecessesAtEulersRate) {
  Scene scene = weightless(1);
  add_block(scene, box_shape({2, 2, 1}), {}).spin = {1, 0, 5};
  const BlockRecord top = Running(scene).finish().block();
  const double phase = (8.0 - 5.0) / 5.0 * 5;
  EXPECT_LT(
      norm(top.spin * rotation_matrix(top.orientation) - Vec3{std::cos(phase), std::sin(phase), 5}),
      1e-4);
}

TEST(BlockMotion, HeadOnImpactFollowsNewtonsRule) {
  const Shape cube = box_shape(uniform(1)), ball = sphere_shape(0.5);
  for (const auto& [first, second] :
       {std::pair{cube, cube}, {ball, ball}, {cube, ball}, {ball, cube}}) {
    Scene scene = weightless(1);
    add_block(scene, first, {-2, 0, 0}).velocity = {4, 0, 0};
    add_block(scene, second, {}).restitution = 0.8;
    scene.blocks[0].restitution = 0.2;
    Running run(scene);
    run.finish();
    const double share = run.block(0).mass / run->totals().mass;
    EXPECT_NEAR(run.block(1).velocity.x, 1.5 * share * 4, 1e-7);
    EXPECT_NEAR(run.block(0).velocity.x, run.block(1).velocity.x - 0.5 * 4, 1e-7);
  }
}

TEST(BlockMotion, GlancingImpactsKeepMomentaAndAddNoEnergy) {
  for (int trial = 0; trial < 60; ++trial) {
    Scene scene = weightless(0.3);
    add_block(scene, eota_shape({1, 0.7, 0.4}),
              {-1.5, 0.2 * std::sin(trial), 0.2 * std::cos(2 * trial)});
    add_block(scene, box_shape({0.5, 1.2, 0.8}), {});
    for (int b = 0; b < 2; ++b) {
      BlockRelease& block = scene.blocks[b];
      block.orientation =
          turn_about({1.0 + b, std::sin(3 * trial), std::cos(5 * trial)}, 37 * trial);
      block.spin = 10 * Vec3{std::sin(trial + b), std::cos(7 * trial), 0.5};
      block.friction = 1.2;
      block.restitution = 1;
    }
    scene.blocks[0].velocity = {30, 0, 0};
    Running run(scene);
    const Totals start = run->totals();
    const Totals end = run.finish()->totals();
    EXPECT_GT(run.block(1).velocity.x, 1) << "trial " << trial;
    EXPECT_LT(norm(end.momentum - start.momentum), 1e-12 * norm(start.momentum));
    EXPECT_LT(norm(end.angular_momentum - start.angular_momentum), 1e-3 * norm(start.momentum));
    EXPECT_LE(end.kinetic, start.kinetic * (1 + 1e-6)) << "trial " << trial;
  }
}

TEST(BlockMotion, StackOfCubesStands) {
  Scene scene = empty_scene(5);
  scene.terrain = {{height_field(square_of(5), 2, 2)}};
  for (int level = 0; level < 5; ++level) {
    add_block(scene, box_shape(uniform(1)), {0, 0, 0.5 + level}).orientation =
        turn_about({0, 0, 1}, level < 3 ? 0 : 15 * level);
  }
  Running run(scene);
  run.finish();
  for (int level = 0; level < 5; ++level) {
    EXPECT_LT(norm(run.block(level).position - scene.blocks[level].position), 1e-3);
    EXPECT_EQ(run.block(level).fate, Fate::kStopped);
  }
}

// The last block falls on the others, which it outweighs thousands of times.
void expect_light_blocks_to_bear(Scene& scene, double lowest) {
  scene.terrain = {{height_field(square_of(200), 2, 2)}};
  Running run(scene);
  const double start = run.energy();
  run.finish([&] {
    ASSERT_LT(run.energy(), 1.001 * start);
    for (const BlockRecord& block : run->blocks()) ASSERT_GT(block.position.z, lowest);
  });
}

TEST(BlockMotion, BoulderOnAPebbleAddsNoEnergy) {
  for (const auto shape : {eota_shape, box_shape}) {
    Scene scene = empty_scene(1.5);
    add_block(scene, shape(uniform(0.1)), {0, 0, 0.05});
    add_block(scene, shape(uniform(2)), {0, 0, 1.11}).velocity = {0, 0, -15};
    expect_light_blocks_to_bear(scene, 0.045);
  }
}

TEST(BlockMotion, BoulderOnCobblesAddsNoEnergy) {
  Scene scene = empty_scene(0.5);
  for (int i = -2; i <= 2; ++i) {
    for (int j = -2; j <= 2; ++j)
      add_block(scene, eota_shape(uniform(0.2)), {0.5 * i, 0.5 * j, 0.1});
  }
  BlockRelease& boulder = add_block(scene, eota_shape(uniform(3)), {-0.3, 0, 2.4});
  boulder.orientation = turn_about({1, 2, 3}, 40);
  boulder.velocity = {5, 0, -15};
  expect_light_blocks_to_bear(scene, 0.09);
}

TEST(BlockMotion, BlocksThatStartInEachOtherGetAWarning) {
  Scene scene = weightless(0.1);
  add_block(scene, box_shape(uniform(1)), {});
  add_block(scene, box_shape(uniform(1)), {1, 0, 0});
  EXPECT_THAT(Running(scene).warnings(), testing::IsEmpty());
  scene.blocks[1].position.x = 0.75;
  EXPECT_THAT(Running(scene).warnings(),
              testing::ElementsAre(testing::HasSubstr("block.1 starts 0.25 m inside block.0")));
}

TEST(BlockMotion, HeapInABoxComesToRestInsideIt) {
  Scene scene = empty_scene(15);
  scene.run.stop_at_rest = true;
  scene.domain = {{{0, 0, 0}, {1.6, 1.6, 3}}, Wall::kStick};
  scene.shapes = {eota_shape({0.6, 0.5, 0.4})};
  for (int b = 0; b < 16; ++b) {
    const int layer = b / 4;
    scene.blocks.push_back(
        {.position = {0.4 + 0.8 * (b % 2), 0.4 + 0.8 * (b / 2 % 2), 0.5 + 0.8 * layer},
         .orientation = turn_about({1, std::sin(b), std::cos(b)}, 50 * b),
         .restitution = 0.2});
  }
  Running run(scene);
  const std::vector<BlockRecord> blocks = run.finish()->blocks();
  for (const BlockRecord& block : blocks) {
    EXPECT_EQ(block.fate, Fate::kStopped);
    EXPECT_TRUE(scene.domain->box.grown(-0.199).contains(block.position));
    for (int other = 0; other < block.id; ++other)
      EXPECT_GT(norm(block.position - blocks[other].position), 0.399);
  }
}

TEST(BlockMotion, PlaneStrainKeepsABlockInItsPlane) {
  Scene scene = empty_scene(2);
  scene.domain = {{{-5, 0, 0}, {5, 0.1, 3}}, Wall::kSlip, Wall::kStick, true};
  add_block(scene, eota_shape({1, 0.7, 0.5}), {0, 0.05, 2}).orientation = turn_about({1, 2, 3}, 40);
  const BlockRecord block = Running(scene).finish().block();
  EXPECT_NEAR(block.position.y, 0.05, 1e-12);
  EXPECT_NEAR(rotation_matrix(block.orientation).y.z,
              rotation_matrix(scene.blocks[0].orientation).y.z, 1e-10);
  EXPECT_LT(block.position.z, 0.5);

  scene.blocks[0].spin = {1, 0, 0};
  EXPECT_THAT(refusal(scene), testing::HasSubstr("block.0.spin"));
}

}  // namespace
}  // namespace scree::test

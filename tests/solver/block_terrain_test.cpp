// Blocks on terrain, in the situations that trip comparable programs.
#include <gmock/gmock.h>

#include <numbers>
#include <random>

#include "scree/tests/solver/scenes.hpp"

namespace scree::test {
namespace {

using testing::HasSubstr;
using Profile = std::vector<std::array<double, 2>>;

// The height of the first rebound.
double rebound(const Scene& scene) {
  Running run(scene);
  double top = -kInfinity;
  bool risen = false;
  run.finish([&] {
    const BlockRecord block = run.block();
    risen = risen || block.velocity.z > 0;
    if (risen)
      top = max(top, block.position.z + square(max(block.velocity.z, 0.0)) / (2 * kGravity));
  });
  return top;
}

TEST(BlockOnTerrain, FastSpinningBlocksNeverEndBelowRoughGround) {
  const Height height = [](double x, double y) {
    const double step = clamp(-x * std::tan(radians(85)), 0.0, 0.5 * std::tan(radians(85)));
    return step + 0.15 * std::sin(3.1 * x + 1.3 * y) * std::sin(2.7 * y - 1.9 * x);
  };
  Scene scene = empty_scene(0.6);
  scene.run.step = 0.01;
  scene.terrain = {{height_field({{-40, -290, 0}, {40, 290, 0}}, 160, 1160, height), {0.7, 0.3}}};
  scene.shapes = {eota_shape(uniform(0.3))};
  std::mt19937 random(1);
  const auto direction = [&] {
    std::normal_distribution<double> normal;
    return unit(Vec3{normal(random), normal(random), normal(random)});
  };
  for (int b = 0; b < 1000; ++b) {
    const Vec3 aim = direction();
    scene.blocks.push_back(
        {.position = {b % 5 - 1.5, -250 + 0.5 * b, 7.0},
         .orientation = turn_about(direction(), b),
         .velocity = 40 * unit(Vec3{aim.x - 0.3, 0.2 * aim.y, -fabs(aim.z) - 0.2}),
         .spin = 60 * direction()});
  }
  Running run(scene);
  double energy = run.energy();
  run.finish([&] {
    for (const BlockRecord& block : run->blocks())
      ASSERT_GT(block.height, 0.1) << "block " << block.id;
    EXPECT_LE(run.energy(), std::exchange(energy, run.energy()) * (1 + 1e-9));
  });
  EXPECT_EQ(run->totals().exited_mass, 0);
}

TEST(BlockOnTerrain, FrictionlessCubeFeelsNoEdgeOfAPlane) {
  const std::vector<std::vector<TriangleMesh>> planes = {
      {height_field(square_of(15), 1, 1)},
      {height_field(square_of(15), 100, 100)},
      {height_field({{-15, -15, 0}, {0, 15, 0}}, 3, 7),
       height_field({{0, -15, 0}, {15, 15, 0}}, 4, 5)}};
  for (const auto& pieces : planes) {
    Scene scene = empty_scene(2);
    for (const TriangleMesh& mesh : pieces) scene.terrain.push_back({mesh, {0, 0.5}});
    add_block(scene, box_shape(uniform(1)), {-8, -6, 0.5}).velocity = {8, 6, 0};
    Running run(scene);
    run.finish([&] {
      ASSERT_NEAR(run.block().position.z, 0.5, 1e-8);
      ASSERT_LT(norm(run.block().spin), 1e-7);
    });
    EXPECT_LT(norm(run.block().position - Vec3{8, 6, 0.5}), 1e-8);
  }
}

TEST(BlockOnTerrain, SphereReboundsAlikeFromFaceEdgeAndVertex) {
  for (const Vec3 over : {Vec3{0.3, 0.7, 0}, Vec3{0.5, 0, 0}, Vec3{}}) {
    Scene scene = empty_scene(0.9);
    scene.terrain = {{height_field(square_of(2), 4, 4), {0.5, 0.6}}};
    add_block(scene, sphere_shape(0.25), over + Vec3{0, 0, 1.25});
    EXPECT_NEAR(rebound(scene) - 0.25, 0.36, 1e-4);
    EXPECT_LT(norm(across(Running(scene).finish().block().position - over, {0, 0, 1})), 1e-12);
  }
}

TEST(BlockOnTerrain, FlatCubeRisesToAQuarterAtAnyStep) {
  for (const double step : {1e-2, 1e-3, 1e-4, 1e-5}) {
    Scene scene = empty_scene(0.7);
    scene.run.step = step;
    scene.terrain = {{height_field(square_of(2), 3, 3), {0.5, 0.5}}};
    add_block(scene, box_shape(uniform(1)), {0, 0, 1.5});
    EXPECT_NEAR(rebound(scene) - 0.5, 0.25, 2e-4) << "step " << step;
  }
}

TEST(BlockOnTerrain, PedestalSpikeAndRidgeHoldACubeWithoutAddingEnergy) {
  const Height pedestal = [](double x, double y) { return max(fabs(x), fabs(y)) < 0.21 ? 0 : -2; };
  const Height spike = [](double x, double y) { return max(fabs(x), fabs(y)) < 0.01 ? 0 : -2; };
  const Height ridge = [](double x, double) { return fabs(x) < 0.01 ? 0 : -2; };
  for (const auto& [height, cells] : {std::pair{pedestal, 40}, {spike, 40}, {ridge, 2}}) {
    Scene scene = empty_scene(2);
    scene.terrain = {{height_field(square_of(2), cells, cells == 2 ? 1 : cells, height), {0.5, 1}}};
    add_block(scene, box_shape(uniform(1)), {0, 0, 1});
    Running run(scene);
    const double energy = run.energy();
    run.finish([&] {
      ASSERT_GT(run.block().position.z, 0.499);
      ASSERT_LE(run.energy(), energy * (1 + 1e-9));
    });
    EXPECT_GT(run.energy(), 0.99 * energy);
  }
}

TEST(BlockOnTerrain, SlabRestsOnAFineRoughMesh) {
  const Height rough = [](double x, double y) {
    return 0.004 * std::sin(41 * x + 13 * y) * std::sin(37 * y - 19 * x);
  };
  Scene scene = empty_scene(3);
  scene.run.stop_at_rest = true;
  scene.run.step = 0.005;
  scene.terrain = {{height_field(square_of(2), 200, 200, rough)}};
  add_block(scene, box_shape({3, 3, 0.3}), {0, 0, 0.2});
  const BlockRecord slab = Running(scene).finish().block();

  EXPECT_EQ(slab.fate, Fate::kStopped);
  const Pose pose{slab.position, rotation_matrix(slab.orientation)};
  double least_gap = kInfinity;
  for (const Vec3& vertex : scene.terrain[0].mesh.vertices) {
    const Vec3 seen = pose.to_body(vertex);
    if (max(fabs(seen.x), fabs(seen.y)) < 1.5) least_gap = min(least_gap, -0.15 - seen.z);
  }
  EXPECT_NEAR(least_gap, 0, 1e-4);
}

TEST(BlockOnTerrain, BlockStartedInTheGroundIsFreedWithAWarning) {
  Scene scene = empty_scene(1);
  scene.terrain = {{height_field(square_of(5), 10, 10), {0.7, 0.5}}};
  add_block(scene, box_shape(uniform(1)), {0.1, 0.2, 0.3});
  Running run(scene);
  EXPECT_THAT(run.warnings(), testing::ElementsAre(HasSubstr("block.0 starts inside the ground")));
  run.finish([&] { ASSERT_LT(norm(run.block().velocity), 1e-6); });
  EXPECT_NEAR(run.block().position.z, 0.5, 2e-4);

  scene.blocks[0].position.z = -30;
  EXPECT_THAT(refusal(scene), HasSubstr("block.0.position"));
}

TEST(BlockOnTerrain, CubeOnAGentleSlopeNeitherCreepsNorJitters) {
  Scene scene = empty_scene(60);
  scene.terrain = {{height_field(square_of(50), 1, 1,
                                 [](double x, double) { return -x * std::tan(radians(20)); }),
                    {0.6, 0.2}}};
  const Quaternion tilt = turn_about({0, 1, 0}, 20);
  const Vec3 start = rotation_matrix(tilt) * Vec3{0, 0, 0.5};
  add_block(scene, box_shape(uniform(1)), start).orientation = tilt;
  Running run(scene);
  run.finish([&] { ASSERT_LT(norm(run.block().velocity) + norm(run.block().spin), 1e-7); });
  EXPECT_LT(norm(run.block().position - start), 1e-7);
  EXPECT_EQ(run.block().fate, Fate::kStopped);
}

TEST(BlockOnTerrain, RunOutDoesNotDependOnTheCompass) {
  const auto run_out = [](double heading) {
    const Quaternion turn = turn_about({0, 0, 1}, heading), tilt = turn_about({0, 1, 0}, 25);
    Scene scene = empty_scene(20);
    scene.run.stop_at_rest = true;
    TriangleMesh ramp =
        extrude_profile(Profile{{-20, 20 * std::tan(radians(25))}, {0, 0}, {40, 0}}, 20, false);
    for (Vec3& vertex : ramp.vertices) vertex = rotation_matrix(turn) * vertex;
    scene.terrain = {{ramp, {0.3, 0}}};
    add_block(scene, box_shape({1, 1, 0.4}), rotation_matrix(turn * tilt) * Vec3{-15, 0, 0.2})
        .orientation = turn * tilt;
    const BlockRecord block = Running(scene).finish().block();
    EXPECT_EQ(block.fate, Fate::kStopped);
    return block.position * rotation_matrix(turn);
  };
  const Vec3 reference = run_out(0);
  EXPECT_GT(reference.x, 3);
  for (const double heading : {30, 45})
    EXPECT_LT(norm(run_out(heading) - reference), 1e-3) << heading;
}

TEST(BlockOnTerrain, TopplingKeepsItsEnergy) {
  // A tall box just past its balance pivots on an edge, which does no work.
  const double lean = 16;
  Scene scene = empty_scene(1.5);
  scene.terrain = {{height_field(square_of(5), 2, 2), {2, 0}}};
  const Quaternion tilt = turn_about({0, 1, 0}, lean);
  add_block(scene, box_shape({0.5, 1, 2}), rotation_matrix(tilt) * Vec3{-0.25, 0, 1}).orientation =
      tilt;
  Running run(scene);
  const double energy = run.energy();
  while (run.block().position.z > 0.75) run->step();
  EXPECT_NEAR(run.energy(), energy, 1e-4 * energy);
}

TEST(BlockOnTerrain, BlockPassesUnderAnOverhangAndHitsItsBackWall) {
  Scene scene = empty_scene(3);
  scene.terrain = {
      {extrude_profile(Profile{{-20, 3}, {2, 3}, {2, 2}, {-4, 2}, {-4, 0}, {20, 0}}, 10, false),
       {0, 0}}};
  add_block(scene, box_shape(uniform(1)), {5, 0, 0.5}).velocity = {-6, 0, 0};
  EXPECT_LT(norm(Running(scene).finish().block().position - Vec3{-3.5, 0, 0.5}), 1e-3);
}

TEST(BlockOnTerrain, DragBrakesNearTheGroundAndNotAboveIt) {
  Scene scene = empty_scene(1);
  scene.run.gravity = {};
  scene.terrain = {{height_field(square_of(20), 9, 9), {.drag = 0.3, .drag_depth = 0.05}}};
  add_block(scene, box_shape(uniform(1)), {0, 0, 0.54}).velocity = {10, 0, 0};
  add_block(scene, box_shape(uniform(1)), {0, 5, 0.56}).velocity = {10, 0, 0};
  Running run(scene);
  run.finish();
  EXPECT_NEAR(run.block(0).velocity.x, 10 / (1 + 0.15 * 10), 1e-9);
  EXPECT_NEAR(run.block(0).position.x, std::log(1 + 0.15 * 10) / 0.15, 1e-4);
  EXPECT_EQ(run.block(1).velocity.x, 10);
}

TEST(BlockOnTerrain, DragInABounceFollowsThePathInTheLayerAtAnyStep) {
  for (const double step : {1e-4, 2e-3, 1e-2}) {
    Scene scene = empty_scene(0.1);
    scene.run.gravity = {};
    scene.run.step = step;
    const Ground ground{.friction = 0, .restitution = 1, .drag = 0.9, .drag_depth = 0.05};
    scene.terrain = {{height_field(square_of(20), 1, 1), ground}};
    add_block(scene, sphere_shape(0.5), {0, 3, 1.03}).velocity = {20, 0, -20};
    // The speed falls as exp(-drag s / 2), along a path s that goes in and out at 45 degrees.
    const double kept = std::exp(-0.5 * ground.drag * 2 * std::numbers::sqrt2 * ground.drag_depth);
    EXPECT_NEAR(Running(scene).finish().block().velocity.x, 20 * kept, 0.05 * 20 * (1 - kept));
  }
}

TEST(BlockOnTerrain, EachPieceHasItsOwnGround) {
  Scene scene = empty_scene(5);
  scene.terrain = {{height_field({{-10, -5, 0}, {0, 5, 0}}, 1, 1), {0, 0}},
                   {height_field({{0, -5, 0}, {20, 5, 0}}, 1, 1), {0.25, 0}}};
  add_block(scene, box_shape({0.1, 0.1, 0.02}), {-5, 0, 0.01}).velocity = {5, 0, 0};
  EXPECT_NEAR(Running(scene).finish().block().position.x, 25 / (2 * 0.25 * kGravity), 0.02);
}

TEST(BlockOnTerrain, BlockThatSlidesOffTheEdgeHasExited) {
  Scene scene = empty_scene(10);
  scene.run.stop_at_rest = true;
  scene.terrain = {{height_field(square_of(2), 2, 2), {0, 0}}};
  add_block(scene, box_shape(uniform(0.5)), {0, 0, 0.25}).velocity = {1, 0, 0};
  Running run(scene);
  EXPECT_EQ(run.finish().block().fate, Fate::kExited);
  EXPECT_EQ(run->totals().exited_mass, run.block().mass);
  EXPECT_LT(run->time(), 3);
}

}  // namespace
}  // namespace scree::test

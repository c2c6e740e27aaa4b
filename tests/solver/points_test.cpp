// Points on their own: filling, equilibrium, boundaries and ledgers.
#include <gmock/gmock.h>

#include <map>
#include <set>

#include "scree/tests/solver/runs.hpp"

namespace scree::test {
namespace {

constexpr auto kPosition = PointQuantity::kPosition;
constexpr auto kVelocity = PointQuantity::kVelocity;

TEST(Fill, HasItsExactMassWhateverTheCell) {
  Running run(sand_scene(1, 0.07, {{0.1, 0.2, 0.3}, {0.6, 0.5, 0.52}}));
  EXPECT_NEAR(run->totals().mass, 1500 * 0.5 * 0.3 * 0.22, 1e-10);
  const std::vector<double> ids = run.scalars(PointQuantity::kId);
  EXPECT_EQ(std::set(ids.begin(), ids.end()).size(), 14 * 9 * 6);
}

TEST(Fill, LeavesOutTerrainBlocksAndLaterFills) {
  Scene scene = sand_scene(1, 0.05, {{-1, -0.5, -1}, {1, 0.5, 1}});
  scene.run.gravity = {};
  scene.terrain = {{height_field(square_of(3), 5, 5, [](double x, double) { return 0.3 * x; })}};
  add_block(scene, box_shape(uniform(0.3)), {-0.5, 0, 0.5}).density = 1000;
  scene.materials.push_back({.density = 2000});
  scene.fills.push_back({1, {{0.5, -0.5, 0.8}, {1, 0.5, 1}}});
  const double mass = 1500 * (2 - 0.027 - 0.1) + 1000 * 0.027 + 2000 * 0.1;
  Running run(scene);
  EXPECT_NEAR(run->totals().mass, mass, 1e-3 * mass);
  EXPECT_NEAR(forecast(scene, *make_world(scene, {}), {}).back().count / run->points().initial, 1,
              0.03);
}

TEST(Fill, FallsInAVastDomainAndIsRefusedFarFromAnother) {
  Scene scene = sand_scene(0.05, 0.02, {{0, 0, 0}, {0.1, 0.1, 0.1}});
  scene.domain = Domain{{uniform(-1e5), uniform(1e5)}};
  Running run(scene);
  EXPECT_EQ(run.finish()->points().present, 1000);
  EXPECT_NEAR(run.top_point_speed(), 0.05 * kGravity, 1e-9);

  scene.fills.push_back({0, {{9e4, 0, 0}, {9e4 + 0.1, 0.1, 0.1}}});
  EXPECT_THAT(refusal(scene), testing::HasSubstr("fill.1.box reaches more than"));
}

TEST(Fill, SideSlopeMakesAPyramid) {
  Scene scene = sand_scene(1, 0.025, {{0, 0, 0}, {1, 1, 1}});
  scene.fills[0].side_slope = 30;
  EXPECT_NEAR(Running(scene)->totals().mass / 1500, 0.5 * std::tan(radians(30)) / 3, 5e-4);
}

// Two layers, half a metre deep in all.
Scene layered_bed() {
  Scene scene = sand_scene(0.3, 0.05, {{0, 0, 0}, {0.3, 0.3, 0.3}});
  scene.materials.push_back({.density = 2000});
  scene.fills.push_back({1, {{0, 0, 0.3}, {0.3, 0.3, 0.5}}});
  return scene;
}

TEST(Bed, BeginsInEquilibriumOnAFloorAndOnTerrain) {
  for (const double floor : {0.0, -0.12}) {
    Scene scene = layered_bed();
    scene.domain = {{{0, 0, floor}, {0.3, 0.3, 1}}};
    if (floor < 0) scene.terrain = {{height_field(square_of(1), 1, 1)}};
    Running run(scene);
    const double potential = run->totals().potential;
    // Released without stress, it would reach 0.15 m/s.
    run.finish([&] { ASSERT_LT(run.top_point_speed(), 1e-3); });
    EXPECT_NEAR(run->totals().potential, potential, 2e-4 * potential);

    const std::vector<Vec3> places = run.vectors(kPosition);
    const std::vector<double> pressures = run.scalars(PointQuantity::kPressure);
    for (std::size_t p = 0; p < places.size(); ++p) {
      if (fabs(places[p].z - 0.2) > 0.05 ||
          fabs(places[p].x - 0.15) + fabs(places[p].y - 0.15) > 0.05)
        continue;
      const double vertical = kGravity * (2000 * 0.2 + 1500 * (0.3 - places[p].z));
      EXPECT_NEAR(pressures[p], vertical * (1 + 2 * 0.5) / 3, 0.05 * vertical);
    }
  }
}

TEST(Probe, BearsADryBedOnAFloorAndOnTerrainAwakeOrAsleep) {
  for (const auto& [floor, sleeps] :
       {std::pair(0.0, false), {-0.12, false}, {0, true}, {-0.12, true}}) {
    Scene scene = sand_scene(0.3, 0.05, {{0, -0.5, 0}, {3, 0.5, 0.3}});
    scene.domain = {{{0, -0.5, floor}, {3, 0.5, 1}}, Wall::kSlip, Wall::kStick, true};
    if (floor < 0) scene.terrain = {{height_field(square_of(4), 1, 1)}};
    scene.grid.may_sleep = sleeps;
    // It keeps one end of the bed awake.
    add_block(scene, box_shape({0.2, 1, 0.2}), {0.2, 0, 0.4}).density = 1;
    scene.watch.probe_interval = 0.1;
    scene.probes = {{.quantity = ProbeQuantity::kForce, .box = {{-1, -1, 0}, {4, 1, 0}}}};
    const double weight = 1500 * 0.9 * kGravity;
    EXPECT_NEAR(-Running(scene).finish()->probes()[2], weight, 0.01 * weight);
  }
}

TEST(Probe, MeanForcesAddUpToTheMomentumThatAWallTakes) {
  Scene scene = sand_scene(0.1, 0.05, {{0.1, -0.5, 0.5}, {0.4, 0.5, 0.8}});
  scene.domain = {{{0, -0.5, 0}, {3, 0.5, 2}}, Wall::kSlip, Wall::kStick, true};
  scene.run.gravity = {};
  scene.fills[0].velocity = {-3, 0, 0};
  scene.watch.probe_interval = 0.02;
  scene.probes = {{.quantity = ProbeQuantity::kForce, .box = {{0, -1, 0}, {0, 1, 2}}}};
  Running run(scene);
  const double before = run->totals().momentum.x;
  double impulse = 0;
  run.finish([&] {
    if (fabs(std::remainder(run->time(), 0.02)) < 1e-9) impulse += 0.02 * run->probes()[0];
  });
  EXPECT_LT(impulse, 0.5 * before);
  EXPECT_NEAR(impulse, before - run->totals().momentum.x, 1e-9 * fabs(before));
}

TEST(Bed, BeginsInEquilibriumOnASlope) {
  for (const double angle : {15, 28}) {
    const double rise = std::tan(radians(angle));
    Scene scene = sand_scene(0.5, 0.05, {});
    scene.domain = {{{0, -0.5, -3}, {4, 0.5, 1}}, Wall::kStick, Wall::kStick, true};
    scene.terrain = {
        {height_field(square_of(5), 1, 1, [&](double x, double) { return -rise * x; })}};
    scene.fills[0].box = scene.domain->box;
    scene.fills[0].shape = FillShape::kLayer, scene.fills[0].depth = 0.4;
    scene.fills[0].area = area_of({rectangle({-1, -1}, {5, 1})});
    std::get<Sand>(scene.materials[0].model).friction_angle = 35;
    std::get<Sand>(scene.materials[0].model).young = 1e7;
    Running run(scene);
    const auto places_by_id = [&] {
      const std::vector<Vec3> places = run.vectors(kPosition);
      std::map<double, Vec3> by_id;
      for (std::size_t p = 0; const double id : run.scalars(PointQuantity::kId))
        by_id[id] = places[p++];
      return by_id;
    };
    const std::map<double, Vec3> before = places_by_id();
    run.finish();
    double squares = 0;
    for (const auto& [id, place] : places_by_id()) squares += norm_squared(place - before.at(id));
    EXPECT_LT(sqrt(squares / static_cast<double>(before.size())), 1e-4) << angle;
  }
}

TEST(Bed, InTheAirFallsFreeOfStress) {
  Running run(layered_bed());
  run.finish();
  for (const Vec3& velocity : run.vectors(kVelocity))
    ASSERT_LT(norm(velocity - Vec3{0, 0, -0.3 * kGravity}), 1e-10);
}

TEST(Fill, FallsExactlyWhileTheStepChanges) {
  Scene scene = sand_scene(1, 0.1, {{0, 0, 0}, {0.2, 0.2, 0.2}});
  scene.fills[0].velocity = {0, 0, 2};
  const Totals end = Running(scene).finish()->totals();
  EXPECT_NEAR(end.potential / (end.mass * kGravity), 0.1 + 2 - kGravity / 2, 1e-9);
  EXPECT_NEAR(end.momentum.z / end.mass, 2 - kGravity, 1e-9);
}

TEST(Bed, CohesionHoldsAWallThatFallsWithoutIt) {
  Scene scene = sand_scene(0.6, 0.025, {{0, 0, 0}, {0.4, 1, 0.4}});
  scene.domain = {{{0, 0, 0}, {2, 1, 1}}, Wall::kSlip, Wall::kStick, true};
  const auto height_kept = [&](double cohesion) {
    std::get<Sand>(scene.materials[0].model).cohesion = cohesion;
    Running run(scene);
    const double potential = run->totals().potential;
    return run.finish()->totals().potential / potential;
  };
  // Rankine: a cut stands up to between 2 and 4 times (c / weight) tan(45 + phi / 2).
  const double needed = 0.4 * 1500 * kGravity / std::tan(radians(60));
  EXPECT_GT(height_kept(needed / 2 * 1.2), 0.995);
  EXPECT_LT(height_kept(needed / 4 * 0.5), 0.9);
}

TEST(Bed, FrictionThatRisesWithRateShortensTheRunOut) {
  Scene scene = sand_scene(0.6, 0.01, {{0, 0, 0}, {0.1, 1, 0.2}});
  scene.domain = {{{0, 0, 0}, {1, 1, 1}}, Wall::kSlip, Wall::kStick, true};
  const auto potential_left = [&](double angle, std::optional<double> fast) {
    std::get<Sand>(scene.materials[0].model).friction_angle = angle;
    std::get<Sand>(scene.materials[0].model).fast_friction_angle = fast;
    std::get<Sand>(scene.materials[0].model).grain_size = 0.005;
    return Running(scene).finish()->totals().potential;
  };
  const double rising = potential_left(22, 34);
  EXPECT_GT(rising, 1.03 * potential_left(22, {}));
  EXPECT_LT(rising, 0.97 * potential_left(34, {}));
}

TEST(Boundary, SlabSlidesOnTerrainWithCoulombFriction) {
  // Gravity is tilted instead of the ground.
  const double slope = radians(30), friction = 0.3;
  Scene scene = sand_scene(0.5, 0.025, {{0, 0, 0}, {0.4, 0.2, 0.1}});
  scene.materials[0].model = Elastic();
  scene.run.gravity = kGravity * Vec3{std::sin(slope), 0, -std::cos(slope)};
  scene.terrain = {{height_field(square_of(3), 3, 3), {friction, 0}}};
  const Totals totals = Running(scene).finish()->totals();
  const double speed = 0.5 * kGravity * (std::sin(slope) - friction * std::cos(slope));
  EXPECT_NEAR(totals.momentum.x / totals.mass, speed, 0.01 * speed);
}

TEST(Boundary, BodyThrownFromASlipWallOrRoughGroundKeepsItsSpeed) {
  Scene scene = sand_scene(0.1, 0.05, {{0, 0.2, 0}, {0.2, 0.4, 0.2}});
  scene.run.gravity = {};
  scene.domain = {{{0, 0, -1}, {2, 2, 2}}};
  scene.terrain = {{height_field(square_of(3), 3, 3), {0.9, 0}}};
  scene.fills[0].velocity = {1, 2, 0.5};
  Running run(scene);
  for (const Vec3& velocity : run.finish().vectors(kVelocity))
    ASSERT_LT(norm(velocity - Vec3{1, 2, 0.5}), 1e-12);
}

TEST(Boundary, PointsOnWallsCornersAndTileBordersAreAllKept) {
  constexpr double kCell = 0.125, kTiny = 1.0 / (1 << 30);
  Scene scene = sand_scene(0.3, kCell, {});
  scene.domain = {{{0, 0, 0}, {1, 1, 1}}};
  scene.fills.clear();
  // Each fill is one point. Tiles meet at 1.5 and 5.5 cells.
  for (const double x : {kTiny, 1.5 * kCell, 5.5 * kCell, 1 - kTiny}) {
    double y = kTiny;
    for (const double at : {x, std::nextafter(x, 0.0), std::nextafter(x, 1.0)}) {
      scene.fills.push_back(
          {0, Box{{at, y, at}, {at, y, at}}.grown(kTiny), {x < 0.5 ? -3.0 : 3.0, -3, -3}});
      y += 0.5 - kTiny;
    }
  }
  Running run(scene);
  EXPECT_EQ(run->points().initial, 12);
  EXPECT_EQ(run.finish()->points().present, 12);
  for (const Vec3& place : run.vectors(kPosition)) EXPECT_TRUE(scene.domain->box.contains(place));
}

TEST(Boundary, SandPoursOffTheTerrainIntoTheLedger) {
  Scene scene = sand_scene(1, 0.05, {{-0.1, -0.1, 0}, {0.1, 0.1, 0.1}});
  scene.terrain = {{height_field(square_of(0.3), 2, 2), {0, 0}}};
  scene.fills[0].velocity = {2, 0, 0};
  Running run(scene);
  const double mass = run->totals().mass;
  EXPECT_EQ(run.finish()->points().exited, run->points().initial);
  EXPECT_NEAR(run->totals().exited_mass, mass, 1e-12 * mass);
}

using Profile = std::vector<std::array<double, 2>>;

Scene sand_behind_a_wall(double face, double thickness) {
  Scene scene = sand_scene(0.6, 0.05, {{0, -0.5, 0}, {face, 0.5, 0.8}});
  scene.domain = {{{0, -0.5, -0.2}, {3, 0.5, 2}}, Wall::kSlip, Wall::kStick, true};
  const double back = face + thickness;
  const Profile wall{{-1, 0}, {face, 0}, {face, 1.2}, {back, 1.2}, {back, 0}, {5, 0}};
  scene.terrain = {{extrude_profile(wall, 2, false)}};
  return scene;
}

TEST(Boundary, WallHoldsSandHoweverThin) {
  for (const double face : {0.5, 0.51, 0.525, 0.54}) {
    for (const double thickness : {0.1, 0.01}) {
      Running run(sand_behind_a_wall(face, thickness));
      EXPECT_THAT(run.warnings(), testing::IsEmpty());
      for (const Vec3& place : run.finish().vectors(kPosition)) ASSERT_LT(place.x, face);
    }
  }
}

TEST(Step, UnstableOneIsRefusedAndTooLongOneFails) {
  Scene scene = sand_scene(1, 0.05, {{0, 0, 0}, {0.1, 0.1, 0.1}});
  scene.grid.step = 0.002;
  EXPECT_THAT(refusal(scene), testing::HasSubstr("grid.step"));

  scene.grid.step = 0.001;
  scene.fills[0].velocity = {80, 0, 0};
  EXPECT_THAT([&] { Running(scene).finish(); },
              testing::ThrowsMessage<Error>(testing::HasSubstr("more than a cell")));
  scene.grid.step.reset();
  EXPECT_EQ(Running(scene).finish()->time(), 1);
}

}  // namespace
}  // namespace scree::test

// Each law against its closed form, and as the step shrinks.
#include <gmock/gmock.h>

#include <numbers>

#include "scree/tests/solver/runs.hpp"

namespace scree::test {
namespace {

double slide(const Scene& level, double speed, double step = 2e-3, double size = 0.2) {
  Scene scene = level;
  scene.run.step = step;
  scene.run.stop_at_rest = true;
  add_block(scene, box_shape({size, size, 0.1 * size}), {0, 0, 0.05 * size}).velocity = {speed, 0,
                                                                                         0};
  return Running(scene).finish().block().position.x;
}

TEST(GroundLaw, HardeningFrictionStopsASlideWhereItsWorkSays) {
  const Ground ground{.friction = 0.2, .friction_max = 2, .hardening = 1};
  // The work of friction over 3 m.
  const double work = 0.2 * 3 + 2 / kPi * 1.8 * (3 * std::atan(3) - 0.5 * std::numbers::ln10);
  const auto error = [&](double step) {
    return fabs(slide(level_scene(5, ground), sqrt(2 * kGravity * work), step, 2) - 3);
  };
  EXPECT_LT(error(4e-3), 0.02);
  EXPECT_LT(error(1e-3), 0.3 * error(4e-3));
}

TEST(GroundLaw, SlipIsForgottenInFlightAtItsRate) {
  // It slides 2 m to an edge, flies for 0.3 s, and lands on the same ground.
  const auto friction_on_landing = [](double recovery) {
    const Ground ground{.friction = 0, .friction_max = 0.1, .hardening = 1, .recovery = recovery};
    Scene scene = empty_scene(5);
    scene.run.step = 1e-4;
    const double drop = 0.5 * kGravity * square(0.3);
    scene.terrain = {
        {height_field({{-5, -5, 0}, {0, 5, 0}}, 1, 1), ground},
        {height_field({{0, -5, 0}, {50, 5, 0}}, 1, 1, [&](double, double) { return -drop; }),
         ground}};
    add_block(scene, sphere_shape(0.01), {-2, 0, 0.01}).velocity = {30, 0, 0};
    Running run(scene);
    while (run.block().velocity.z > -1) run->step();
    const double flying = run.block().velocity.x;
    while (run.block().velocity.z < -1) run->step();
    return (flying - run.block().velocity.x) / (kGravity * 0.3);
  };
  for (const double recovery : {1.0, 5.0})
    EXPECT_NEAR(friction_on_landing(recovery), 0.2 / kPi * std::atan(2 * std::exp(-0.3 * recovery)),
                3e-4);
}

TEST(GroundLaw, CrushingLowersTheReboundOfAHardBlowInBothMethods) {
  Ground ground{.restitution = 0.8};
  ground.laws.get<Crushing>().crushing_speed = 5;
  for (const ContactMethod method : {ContactMethod::kExact, ContactMethod::kCrowd}) {
    for (const double speed : {2.0, 5.0, 15.0}) {
      Scene scene = level_scene(0.1, ground);
      scene.run.gravity = {};
      scene.run.contacts = method;
      add_block(scene, sphere_shape(0.5), {0, 0, 0.553}).velocity = {1, 0, -speed};
      EXPECT_NEAR(Running(scene).finish().block().velocity.z / speed, 0.8 / (1 + square(speed / 5)),
                  1e-6);
    }
  }
}

TEST(GroundLaw, RollingResistanceStopsASphereAtAnyStep) {
  for (const double step : {1e-2, 1e-3}) {
    Scene scene = level_scene(20, {.friction = 1, .rolling = 0.1});
    scene.run.step = step;
    scene.run.stop_at_rest = true;
    BlockRelease& ball = add_block(scene, sphere_shape(0.5), {0, 0, 0.5});
    ball.velocity = {3, 0, 0};
    ball.spin = {0, 6, 0};
    const BlockRecord end = Running(scene).finish().block();
    EXPECT_EQ(end.fate, Fate::kStopped);
    EXPECT_NEAR(end.position.x, 9 / (2 * 0.1 * kGravity / 1.4), 1e-3);
  }
}

TEST(GroundLaw, RollingResistanceHoldsASphereUpToItsAngle) {
  for (const double tangent : {0.19, 0.3}) {
    Scene scene = level_scene(2, {.friction = 1, .rolling = 0.2});
    scene.run.gravity = {10 * tangent, 0, -10};
    add_block(scene, sphere_shape(0.5), {0, 0, 0.5});
    EXPECT_NEAR(Running(scene).finish().block().velocity.x, 2 * 10 * max(tangent - 0.2, 0.0) / 1.4,
                1e-4);
  }
}

// Of the Chant Sura slope.
constexpr Ground kMeadow{.friction = 0.55, .friction_max = 2, .scar_strength = 15e6};

TEST(GroundLaw, AScarHasItsDepthAndItsDrag) {
  const double mass = 2700,
               depth = 0.1 * std::cbrt(mass) * std::pow(15e3, -0.4) * std::pow(10, 0.8);
  for (const double step : {1e-2, 1e-3, 1e-4}) {
    Scene scene = level_scene(0.1, kMeadow);
    scene.run.gravity = {};
    scene.run.step = step;
    scene.watch.slowest_impact = 1;
    add_block(scene, box_shape(uniform(1)), {0, 0, 0.53}).velocity = {0, 0, -10};
    Running run(scene);
    EXPECT_NEAR(run.finish().block().position.z, 0.5 - depth, 2e-4);
    const std::vector<Event> impacts = run->take_events();
    ASSERT_EQ(impacts.size(), 2);
    // Its square metre is buried all the way.
    EXPECT_NEAR(impacts[1].approach, 10 * std::exp(-0.5 * 2.5 * 1700 * depth / mass),
                20 * min(step, 1e-3) + 2e-3)
        << step;
  }
}

TEST(GroundLaw, ATumblingBlockLeavesItsScarAlikeAtShorterSteps) {
  const auto after = [](double step) {
    Scene scene = level_scene(0.25, kMeadow);
    scene.run.step = step;
    BlockRelease& plate = add_block(scene, eota_shape({0.93, 0.47, 0.93}), {0, 0, 0.7});
    plate.velocity = {15, 0, -10};
    plate.spin = {0, 26, 0};
    const BlockRecord end = Running(scene).finish().block();
    EXPECT_GT(end.position.z, 0.5);
    return end.velocity;
  };
  const Vec3 fine = after(2e-5);
  EXPECT_LT(fine.x, 14);
  EXPECT_LT(norm(after(2e-3) - fine), 0.5);
  EXPECT_LT(norm(after(2e-4) - fine), 0.06);
}

TEST(GroundLaw, ABlockClimbsOutOfItsScarOntoARoad) {
  Scene scene = level_scene(1, {.friction = 0, .scar_strength = 15e6});
  scene.zones = {{"road", area_of({rectangle({1.5, -9}, {99, 9})}), Ground{0}}};
  add_block(scene, sphere_shape(0.5), {0, 0, 0.51}).velocity = {10, 0, -8};
  Running run(scene);
  while (run.block().position.x < 1.55) run->step();
  const double energy = run.energy();
  EXPECT_LT(run.block().position.z, 0.4);
  EXPECT_NEAR(run.finish().block().position.z, 0.5, 2e-4);
  EXPECT_NEAR(run.energy() / energy, 1, 1e-4);
}

TEST(GroundLaw, RoughnessScattersBlocksAlikeAtAnyStep) {
  const auto runs = [](double roughness, double step) {
    Scene scene = level_scene(1.5, {.friction = 0.7, .restitution = 0.2, .roughness = roughness});
    scene.run.step = step;
    BlockRelease& ball = add_block(scene, sphere_shape(0.2), {0, 0, 0.4});
    ball.velocity = {6, 0, 0};
    ball.spin = {0, 30, 0};
    return Repeats(scene, {}).run(150);
  };
  const auto way = [](const RunRecord& run) { return run.blocks[0].position.x; };
  const auto aside = [](const RunRecord& run) { return fabs(run.blocks[0].position.y); };
  EXPECT_EQ(mean_of(runs(0, 0.01), aside).mean, 0);
  const auto coarse = runs(0.05, 0.01), fine = runs(0.05, 5e-4);
  EXPECT_GT(mean_of(fine, aside).mean, 0.1);
  EXPECT_LT(mean_of(fine, way).mean, 8.5);
  EXPECT_LT(fabs(excess_of(mean_of(coarse, way), mean_of(fine, way))), 3);
  EXPECT_LT(fabs(excess_of(mean_of(coarse, aside), mean_of(fine, aside))), 3);
}

TEST(GroundLaw, ZonesGiveTheirGroundByPolygonOrClassRaster) {
  // Friction acts from x = 2 to 3 and from 5 on, over the 4 m that stop it.
  const double speed = sqrt(2 * 0.25 * kGravity * 4);
  const Area holed = area_of({rectangle({2, -9}, {20, 9}), rectangle({3, -1}, {5, 1})});
  Area classes{.mask = {{{2, 1}, {1, 0}, {0, -2}, 10, 1}, std::vector<bool>(10, true)}};
  classes.mask.chosen[1] = classes.mask.chosen[2] = false;
  for (const Area& area : {holed, classes}) {
    Scene scene = level_scene(10, {0, 0});
    scene.zones = {{"under", area, Ground{1}}, {"over", area, Ground{0.25}}, {"plain", area}};
    EXPECT_NEAR(slide(scene, speed), 8, 0.03);
    scene.terrain[0].is_built = true;
    EXPECT_NEAR(slide(scene, speed), 10 * speed, 1e-6);
  }
}

}  // namespace
}  // namespace scree::test

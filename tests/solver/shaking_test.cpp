// Blocks and grains on ground that shakes.
#include "scree/tests/solver/crowds.hpp"
#include "scree/tests/solver/grains/beds.hpp"

namespace scree::test {
namespace {

constexpr double kSlabFriction = 0.3;

// The ground accelerates along x at a steady rate, from a start for a time.
Shaking pulse(double acceleration, double start, double length) {
  return {{{start, {acceleration, 0, 0}}, {start + length, {acceleration, 0, 0}}}};
}

// Of a rigid block under that pulse, with the yield acceleration of its friction (Newmark 1965).
double newmark_slip(double acceleration, double length) {
  const double yield = kSlabFriction * kGravity;
  return 0.5 * acceleration * square(length) * (acceleration / yield - 1);
}

// The slab has rested, and would sleep or end the run, long before the pulse.
Scene shaken_slab(ContactMethod method, double acceleration, double length) {
  Scene scene = level_scene(10, {.friction = kSlabFriction});
  scene.run.stop_at_rest = true, scene.run.contacts = method;
  add_block(scene, box_shape({2, 2, 0.5}), {0, 0, 0.25});
  scene.shaking = pulse(acceleration, 1.2345, length);
  return scene;
}

TEST(Shaking, TheMeanOfARecordIsExactOverAnyStep) {
  const Shaking triangle{{{1, {}}, {2, {4, 0, -2}}, {4, {}}}};
  EXPECT_DOUBLE_EQ(triangle.mean_acceleration(0, 6).x, 1);
  EXPECT_DOUBLE_EQ(triangle.mean_acceleration(1.5, 3).x, 3);
  EXPECT_DOUBLE_EQ(triangle.mean_acceleration(2, 3).z, -1.5);
  EXPECT_EQ(triangle.mean_acceleration(0, 1), Vec3{});
  EXPECT_EQ(triangle.mean_acceleration(5, 6), Vec3{});
}

TEST(Shaking, ABlockSlipsAsNewmarkFound) {
  for (const ContactMethod method : {ContactMethod::kAutomatic, ContactMethod::kCrowd}) {
    for (const auto& [acceleration, length] : {std::pair(5.0, 0.5), {3.3, 0.2}, {8.0, 0.05}}) {
      Scene scene = shaken_slab(method, acceleration, length);
      Running run(scene);
      const BlockRecord slab = run.finish().block();
      const double slip = newmark_slip(acceleration, length);
      EXPECT_NEAR(-slab.position.x, slip, 0.01 * slip) << acceleration;
      EXPECT_EQ(slab.fate, Fate::kStopped);
      EXPECT_LT(run->time(), 4);
      EXPECT_EQ(slab.impulse, Vec3{});
    }
  }
}

TEST(Shaking, BelowTheYieldAccelerationNothingSlips) {
  for (const ContactMethod method : {ContactMethod::kAutomatic, ContactMethod::kCrowd}) {
    Running run(shaken_slab(method, 0.97 * kSlabFriction * kGravity, 1));
    EXPECT_LT(fabs(run.finish().block().position.x), 1e-4);
    EXPECT_GE(run->time(), 2.2345);
  }
}

TEST(Shaking, TheRunsOfAnEnsembleSlipAsASingleRunDoes) {
  const Scene scene = shaken_slab(ContactMethod::kAutomatic, 5, 0.5);
  const Vec3 single = Running(scene).finish().block().position;
  for (const RunRecord& run : Repeats(scene, {}).run(2)) {
    EXPECT_NEAR(-run.blocks[0].position.x, newmark_slip(5, 0.5), 0.01 * newmark_slip(5, 0.5));
    EXPECT_EQ(run.blocks[0].position, single);
  }
}

// Seen from the ground, it falls at 40 m/s2 once the ground rises, long after it last looked down.
TEST(Shaking, GroundThatRisesMeetsABlockInFlightOnTime) {
  Scene scene = level_scene(1, {});
  scene.run.gravity = {}, scene.run.step = 0.02, scene.watch.slowest_impact = 1;
  add_block(scene, box_shape(uniform(1)), {0, 0, 0.7});
  scene.shaking = {{{0.1, {0, 0, 40}}, {0.4, {0, 0, 40}}}};
  const auto impacts = of_kind(Running(scene).finish()->take_events(), EventKind::kImpact);
  ASSERT_FALSE(impacts.empty());
  EXPECT_NEAR(impacts[0].moment.time, 0.2, 1e-3);
  EXPECT_NEAR(impacts[0].approach, 4, 0.04);
}

TEST(Shaking, InertiaFreesAnAnchoredBlockOnlyAboveItsStrength) {
  // The anchor of a block in the air bears its weight, and 4 m/s2 across that.
  const auto drop_under = [](double acceleration) {
    Scene scene = level_scene(3, {});
    scene.run.stop_at_rest = true;
    add_block(scene, box_shape(uniform(1)), {0, 0, 2}).supports.edit().anchor.force =
        2700 * std::hypot(kGravity, 4);
    scene.shaking = pulse(acceleration, 1, 0.5);
    return 2 - Running(scene).finish().block().position.z;
  };
  EXPECT_LT(drop_under(3.8), 1e-4);
  EXPECT_NEAR(drop_under(4.2), 1.5, 0.02);
}

// Neither touches anything, so both stand still while the ground moves by a t^2 / 2.
TEST(Shaking, GrainsAndBlocksFeelTheSameRecordAndItIsNoLoad) {
  Scene scene = weightless(0.1);
  add_grain(scene, {});
  add_block(scene, box_shape(uniform(0.1)), {1, 0, 0});
  scene.shaking = pulse(2, 0, 1);
  Running run(scene);
  EXPECT_NEAR(run.finish().block().position.x, 1 - 0.01, 1e-9);
  EXPECT_EQ(run.block().impulse, Vec3{});
  EXPECT_NEAR(spheres_of(run)[0].velocity.x, -0.2, 1e-9);
}

// A sphere that rolls takes five sevenths of the acceleration.
TEST(Shaking, GrainsWaitForALateRecord) {
  Scene scene = bin_scene(2, 20, 3);
  scene.run.stop_at_rest = true;
  add_grain(scene, {15, 1.5, 0.5});
  scene.domain->floor = Wall::kOpen, scene.domain->box.low.z = -1;
  scene.terrain = {{height_field(square_of(1), 1, 1)}};
  scene.shaking = pulse(1, 0.8, 0.1);
  Running run(scene);
  while (!run->finished() && run->time() < 0.9) run->step();
  EXPECT_NEAR(spheres_of(run)[0].velocity.x, -0.1 * 5 / 7, 0.002);
}

}  // namespace
}  // namespace scree::test

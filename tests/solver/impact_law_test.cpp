// Lone blocks and crowds obey one law of impact, friction and rolling resistance.
#include "scree/tests/solver/crowds.hpp"

namespace scree::test {
namespace {

// As a share of the speed or of the spin.
constexpr double kAlike = 0.01;

void expect_alike(const BlockRecord& alone, const BlockRecord& in_crowd) {
  const double velocity = norm(in_crowd.velocity - alone.velocity) / norm(alone.velocity),
               spin = norm(in_crowd.spin - alone.spin) / norm(alone.spin);
  printf("velocity differs by %.1e, and spin by %.1e\n", velocity, spin);
  EXPECT_LT(velocity, kAlike);
  EXPECT_LT(spin, kAlike);
}

// A spinning slab lands on a corner, and is in the air again at the end.
Scene corner_landing(const Ground& ground) {
  Scene scene = level_scene(0.06, ground);
  BlockRelease& block = add_block(scene, box_shape({1, 0.7, 0.5}), {0, 0, 0.8});
  block.orientation = turn_about({1, 2, 0.5}, 50);
  block.velocity = {3, 1, -6}, block.spin = {1, -2, 3};
  return scene;
}

// Two blocks glance off each other in flight.
Scene glancing_collision() {
  Scene scene = weightless(0.15);
  BlockRelease& small = add_block(scene, box_shape({1, 0.7, 0.5}), {-1.7, 0.3, 0.2});
  small.orientation = turn_about({1, 2, 3}, 40);
  small.velocity = {5, 0, 0}, small.spin = {0, 1, 1};
  add_block(scene, box_shape(uniform(1.2)), {}).orientation = turn_about({0, 1, 1}, 10);
  for (BlockRelease& block : scene.blocks) block.restitution = 0.6, block.rolling = 0.05;
  return scene;
}

std::vector<Scene> off_centre_impacts() {
  return {corner_landing({.friction = 0.8, .restitution = 0.5}),
          corner_landing({.friction = 0.15, .restitution = 0.8, .rolling = 0.1}),
          glancing_collision()};
}

TEST(ImpactLaw, BlockOfACrowdReboundsAsALoneOneWithDefaultSettings) {
  for (Scene scene : off_centre_impacts()) {
    const BlockRecord alone = Running(scene).finish().block();
    ASSERT_GT(norm(alone.velocity - scene.blocks[0].velocity), 2);
    // One neighbour is near throughout, and the others make a crowd.
    add_block(scene, box_shape({20, 1, 1}), {0, 3, 0.5});
    for (int n = 0; n < 40; ++n) add_block(scene, box_shape(uniform(1)), {2.0 * n, 50, 0.5});
    ASSERT_TRUE(is_crowd(scene.run, scene.blocks));
    expect_alike(alone, Running(scene).finish().block());
  }
}

// That solver is of first order in the step, since it does not seek the time of impact.
TEST(ImpactLaw, IterativeSolverConvergesToTheLoneBlocksRebound) {
  for (Scene scene : off_centre_impacts()) {
    scene.run.step = 2e-4;
    const BlockRecord alone = Running(scene).finish().block();
    add_escort(scene);
    expect_alike(alone, Running(scene).finish().block());
  }
}

TEST(ImpactLaw, BlockOfACrowdRollsAsALoneOne) {
  for (const Shape& shape : {sphere_shape(0.5), scaled(angular_shape(3), 0.8)}) {
    Scene scene = level_scene(0.6, {.friction = 0.8, .restitution = 0.2, .rolling = 0.1});
    scene.run.gravity = {5, 0, -8};
    BlockRelease& block = add_block(scene, shape, {0, 0, 0.55});
    block.velocity = {3, 0, 0}, block.spin = {0, 6, 0};
    const BlockRecord alone = Running(scene).finish().block();
    add_block(scene, box_shape({20, 1, 1}), {0, 3, 0.5}).is_fixed = true;
    expect_alike(alone, Running(scene).finish().block());
  }
}

// A rod that lands steeply on rough ground is where Newton's law creates energy.
TEST(ImpactLaw, ElasticImpactWithFrictionAddsNoEnergyInACrowd) {
  RandomStream random(5);
  for (int trial = 0; trial < 40; ++trial) {
    Scene scene = level_scene(0.2, {.friction = 1, .restitution = 1});
    scene.run.gravity = {};
    BlockRelease& rod = add_block(scene, box_shape({2, 0.3, 0.3}), {0, 0, 1.05});
    rod.orientation = turn_about({0, 1, 0}, 55 + 0.5 * trial);
    rod.velocity = Vec3{0, 0, -3} + 2 * random.in_unit_ball();
    add_escort(scene);
    Running run(scene);
    const double before = run.energy();
    EXPECT_LE(run.finish().energy(), before * (1 + 1e-3)) << trial;
  }
}

TEST(RollingResistance, BrakesASphereOnAnotherBlockAsOnTheGround) {
  constexpr double kRolling = 0.2, kTime = 1;
  for (const bool in_crowd : {false, true}) {
    Scene scene = level_scene(kTime, {.friction = 2});
    scene.run.gravity = {4, 0, -8};
    add_block(scene, sphere_shape(0.5), {-2, 0, 1.5});
    add_block(scene, box_shape({10, 4, 1}), {0, 0, 0.5});
    for (BlockRelease& block : scene.blocks) block.rolling = kRolling;
    if (in_crowd) add_escort(scene);
    const double speed = (4 - kRolling * 8) * 5 / 7 * kTime;
    EXPECT_NEAR(Running(scene).finish().block().velocity.x, speed, 0.01 * speed) << in_crowd;
  }
}

}  // namespace
}  // namespace scree::test

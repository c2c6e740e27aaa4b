// One or two grains, against closed forms.
#include "scree/physics/air.hpp"
#include "scree/tests/solver/grains/beds.hpp"

namespace scree::test {
namespace {

TEST(Grains, ReboundWithTheirRestitution) {
  for (const double restitution : {0.2, 0.5, 0.9}) {
    Scene scene = weightless(0.02);
    add_grain(scene, {0, 0, 0}, {0.3, 0, 0}).restitution = restitution;
    add_grain(scene, {1.7, 0, 0}, {}, 2).restitution = restitution;
    Running run(scene);
    const Spheres end = spheres_of(run.finish());
    EXPECT_NEAR((end[1].velocity.x - end[0].velocity.x) / 0.3, restitution, 0.05);
    EXPECT_NEAR(end[0].velocity.x + 8 * end[1].velocity.x, 0.3, 1e-12);
    scene.granular.settings.step = run->last_dt() / 20;
    Running fine(scene);
    const Spheres exact = spheres_of(fine.finish());
    EXPECT_NEAR((exact[1].velocity.x - exact[0].velocity.x) / 0.3, restitution, 0.003);
  }
}

TEST(Grains, KeepTheirMomentaAndGainNoEnergyAsClumpsCollide) {
  Scene scene = weightless(0.1);
  add_grains(scene, {0, 0, 0}, {6, 6, 6}).clump = grains::tetrahedron();
  add_grains(scene, {7, 2, 1}, {13, 8, 7}).clump = grains::elongated(2);
  scene.granular.populations[0].velocity = {0.5, 0, 0.1};
  Running run(scene);
  const Totals start = run->totals();
  run.finish([&] { ASSERT_LT(run.energy(), 1.01 * start.kinetic); });
  const Totals end = run->totals();
  EXPECT_LT(end.kinetic, 0.9 * start.kinetic);
  EXPECT_LT(norm(end.momentum - start.momentum), 1e-11 * norm(start.momentum));
  EXPECT_LT(norm(end.angular_momentum - start.angular_momentum),
            1e-9 * norm(start.angular_momentum));
}

// Gravity is tilted, and the ground is a mesh whose edges it must cross.
double speed_after(double degrees, double friction, double rolling) {
  Scene scene = empty_scene(0.5);
  scene.run.gravity = kGravity * Vec3{std::sin(radians(degrees)), 0, -std::cos(radians(degrees))};
  scene.terrain = {{height_field(square_of(1), 50, 50), {.friction = friction}}};
  add_grain(scene, {0.3, 0, 0.5}).rolling_friction = rolling;
  Running run(scene);
  return spheres_of(run.finish())[0].velocity.x / (0.5 * kGravity);
}

TEST(Grains, RollSlideAndStayOnASlopeAsTheyMust) {
  const double sine = std::sin(radians(20)), cosine = std::cos(radians(20));
  EXPECT_NEAR(speed_after(20, 0.5, 0), 5.0 / 7 * sine, 0.002);
  EXPECT_NEAR(speed_after(20, 0.05, 0), sine - 0.05 * cosine, 0.002);
  EXPECT_NEAR(speed_after(20, 0.5, 0.2), 5.0 / 7 * (sine - 0.2 * cosine), 0.002);
  EXPECT_NEAR(speed_after(20, 0.5, 0.45), 0, 1e-4);
  // It must not fall asleep before it has gathered speed.
  EXPECT_NEAR(speed_after(0.5, 0.5, 0), 5.0 / 7 * std::sin(radians(0.5)), 1e-4);
}

TEST(Grains, MeetAcrossAPeriod) {
  Scene scene = bin_scene(0.03, 10, 10, Periodic::kBoth);
  scene.run.gravity = {};
  add_grain(scene, {9.3, 5, 5}, {0.5, 0, 0}).restitution = 1;
  add_grain(scene, {0.8, 5, 5}).restitution = 1;
  Running run(scene);
  EXPECT_NEAR(spheres_of(run.finish())[1].velocity.x, 0.5, 0.01);
}

TEST(Grains, ExchangeMomentumWithABlock) {
  Scene scene = weightless(0.1);
  add_grains(scene, {0, 0, 0}, {5, 5, 5}).velocity = {0.5, 0, 0};
  add_block(scene, box_shape({0.03, 0.06, 0.06}), {0.07, 0.04, 0.03});
  Running run(scene);
  const Totals start = run->totals(), end = run.finish()->totals();
  EXPECT_GT(run.block().velocity.x, 0.05);
  EXPECT_LT(norm(end.momentum - start.momentum), 1e-10 * norm(start.momentum));
  EXPECT_LT(norm(end.angular_momentum - start.angular_momentum),
            1e-3 * norm(start.angular_momentum));
  EXPECT_LT(end.kinetic, start.kinetic);
}

// A grain is thrown at another, and they part only with enough speed to break their bridge.
TEST(Grains, TakeTheWorkOfABridgeToPart) {
  const double volume = 2 * 0.02 * kMass / 1000 / 6, radius = kSize / 2;
  double work = 0;
  for (int n = 0; n < 1000; ++n) {
    const double half_gap = (n + 0.5) / 2000 * std::cbrt(volume) * sqrt(radius / volume);
    work += 2 * kPi * radius * 0.072 / (1 + 2.1 * half_gap + 10 * square(half_gap)) *
            std::cbrt(volume) / 1000;
  }
  const double escape = sqrt(4 * work / kMass);
  const auto parting = [&](double speed) {
    Scene scene = weightless(0.25);
    add_grain(scene, {0, 0, 0}, {speed, 0, 0});
    add_grain(scene, {1.01, 0, 0});
    for (Population& population : scene.granular.populations)
      population.moisture = 0.02, population.restitution = 1, population.young = 1e8;
    scene.granular.settings.step = 1e-6;
    Running run(scene);
    const Spheres end = spheres_of(run.finish());
    return std::pair(end[1].velocity.x - end[0].velocity.x, run->grains()->stats().bridges);
  };
  EXPECT_EQ(parting(0.9 * escape).second, 1);
  EXPECT_EQ(parting(1.5 * escape).second, 0);
  EXPECT_NEAR(parting(1.5 * escape).first / escape, sqrt(1.5 * 1.5 - 1), 0.02);
}

TEST(Grains, ShareTheirWaterEvenAsleep) {
  Scene scene = bin_scene(1, 1, 1);
  scene.granular.settings.spreading_time = 0.5;
  add_grain(scene, {0.5, 0.5, 0.5}).moisture = 0.04;
  add_grain(scene, {0.5, 0.5, 1.5001});
  Running run(scene);
  const Spheres end = spheres_of(run.finish());
  EXPECT_EQ(run->grains()->stats().awake, 0);
  EXPECT_NEAR(end[0].moisture + end[1].moisture, 0.04, 1e-12);
  EXPECT_NEAR((end[0].moisture - end[1].moisture) / 0.04, exp(-2), 0.004);
}

TEST(Grains, FallAtTheirTerminalSpeed) {
  Scene scene = empty_scene(3);
  scene.granular.wind = {.velocity = {2, 0, 0}};
  add_grain(scene, {}, {}, 0.1);
  // Schiller and Naumann's drag, which the solver does not use.
  double terminal = 5;
  for (int n = 0; n < 50; ++n) {
    const double reynolds = 1.2 * terminal * 1e-3 / 1.8e-5;
    terminal = sqrt(4 * 2650 * kGravity * 1e-3 /
                    (3 * 1.2 * 24 / reynolds * (1 + 0.15 * pow(reynolds, 0.687))));
  }
  Running run(scene);
  const Vec3 velocity = spheres_of(run.finish())[0].velocity;
  EXPECT_NEAR(velocity.z / terminal, -1, 0.15);
  EXPECT_NEAR(velocity.x, 2, 0.1);
}

TEST(Grains, AreShelteredByTheShareThatIsHidden) {
  EXPECT_NEAR(covered_share(1, 1, 1), (2 * kPi / 3 - sqrt(3) / 2) / kPi, 1e-12);
  EXPECT_EQ(covered_share(2, 1, 0.5), 0.25);
  Scene scene = weightless(0.02);
  scene.granular.wind = {.velocity = {10, 0, 0}};
  add_grain(scene, {0, 0, 0}), add_grain(scene, {1.5, 0.5, 0});
  Running run(scene);
  const Spheres end = spheres_of(run.finish());
  EXPECT_NEAR(end[1].velocity.x / end[0].velocity.x, 1 - covered_share(1, 1, 1), 0.005);
}

TEST(Grains, FailRatherThanPassThroughAWall) {
  Scene scene = bin_scene(0.1, 5, 5);
  add_grain(scene, {2, 2, 5}, {0, 0, -30});
  Running run(scene);
  EXPECT_THAT([&] { run.finish(); }, testing::ThrowsMessage<Error>(testing::HasSubstr("`young`")));
}

}  // namespace
}  // namespace scree::test

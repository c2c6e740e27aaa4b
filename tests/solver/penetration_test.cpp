// Ground with a strength, against closed forms and conservation laws.
#include <gmock/gmock.h>

#include "scree/tests/solver/runs.hpp"

namespace scree::test {
namespace {

constexpr Ground kSoil{.friction = 0.6, .strength = 400e3, .young = 10e6};
constexpr Ground kRoughSoil{
    .friction = 0.6, .strength = 400e3, .young = 10e6, .roughness_slope = 0.15};

Scene weightless_over(const Ground& ground, double duration, double step) {
  Scene scene = level_scene(duration, ground);
  scene.run.gravity = {};
  scene.run.step = step;
  scene.watch.slowest_impact = 1;
  return scene;
}

TEST(Penetration, OfAFlatPunchFollowsPoncelet) {
  const double mass = 2700, speed = 12, density = kSoil.scar_density;
  const double depth = mass / (2 * density) * log(1 + density * square(speed) / kSoil.strength);
  Ground ground = kSoil;
  ground.young = 1e15;
  for (const auto& [step, allowed] : {std::pair{1e-2, 0.05}, {2e-3, 0.01}, {2e-4, 0.002}}) {
    Scene scene = weightless_over(ground, 0.3, step);
    add_block(scene, box_shape(uniform(1)), {0, 0, 0.53}).velocity = {0, 0, -speed};
    Running run(scene);
    const BlockRecord end = run.finish().block();
    EXPECT_NEAR((0.5 - end.position.z) / depth, 1, allowed) << step;
    EXPECT_LT(norm(end.velocity) + norm(end.spin), 0.02);
    const std::vector<Event> scars = of_kind(run->take_events(), EventKind::kScar);
    ASSERT_EQ(scars.size(), 1);
    EXPECT_NEAR(scars[0].height / depth, 1, allowed);
    EXPECT_NEAR(scars[0].absorbed / (0.5 * mass * square(speed)), 1, 1e-3);
  }
}

TEST(Penetration, OfASlowSphereDisplacesItsEnergyOverTheStrength) {
  Scene scene = weightless_over(
      {.friction = 0, .scar_density = 1e-6, .strength = 400e3, .young = 1e15}, 0.3, 1e-3);
  add_block(scene, sphere_shape(0.5), {0, 0, 0.51}).velocity = {0, 0, -4};
  const BlockRecord end = Running(scene).finish().block();
  const double depth = 0.5 - end.position.z, cap = kPi * square(depth) * (0.5 - depth / 3);
  EXPECT_NEAR(400e3 * cap / (0.5 * end.mass * 16), 1, 0.01);
}

TEST(Penetration, ReboundsWithTheElasticShareOrTheRestitution) {
  const auto rebound = [](double young, double restitution) {
    Scene scene = weightless_over({.friction = 0,
                                   .restitution = restitution,
                                   .scar_density = 1e-6,
                                   .strength = 400e3,
                                   .young = young},
                                  0.6, 1e-3);
    add_block(scene, box_shape({1, 1, 0.5}), {0, 0, 0.26}).velocity = {0, 0, -10};
    return Running(scene).finish().block().velocity.z / 10;
  };
  EXPECT_NEAR(rebound(1e15, 0.4), 0.4, 0.02);
  const double depth = 0.5 * 1350 * 100 / 400e3;
  EXPECT_NEAR(rebound(10e6, 0), sqrt(0.5 * kPi * 0.04 * sqrt(0.5 / depth)), 0.02);
}

Vec3 after_oblique_impact(double size, double step, ContactMethod method = ContactMethod::kExact) {
  Scene scene = weightless_over(kSoil, 0.4 * size, step);
  scene.run.contacts = method;
  BlockRelease& block = add_block(scene, eota_shape(size * Vec3{1, 0.5, 1}), {0, 0, 0.6 * size});
  block.velocity = {15, 0, -5};
  block.spin = {0, 20 / size, 0};
  const BlockRecord end = Running(scene).finish().block();
  return {end.velocity.x, size * end.spin.y / 2, end.velocity.z};
}

TEST(Penetration, ScalesWithTheBlockAndConvergesWithTheStep) {
  const Vec3 fine = after_oblique_impact(1, 5e-5);
  EXPECT_LT(fine.x, 14);
  EXPECT_GT(fine.z, 1);
  EXPECT_LT(norm(after_oblique_impact(0.1, 5e-6) - fine), 0.01);
  EXPECT_LT(norm(after_oblique_impact(1, 2e-3) - fine), 0.1);
  EXPECT_LT(norm(after_oblique_impact(1, 2e-2) - fine), 0.3);
  EXPECT_LT(norm(after_oblique_impact(1, 2e-3, ContactMethod::kCrowd) - fine), 0.1);
}

TEST(Penetration, AddsNoEnergyAndEndsAtRestInADitch) {
  const Height ditch = [](double x, double y) { return 0.8 * fabs(x) + 0.3 * fabs(y); };
  for (int seed = 0; seed < 30; ++seed) {
    Scene scene = empty_scene(40);
    scene.run.stop_at_rest = true, scene.run.seed = seed;
    Ground ground = kRoughSoil;
    ground.strength = seed % 3 == 0 ? 50e3 : 1e6, ground.stone_size = 0.1 * (seed % 2);
    // Without a rebound, the soil stores nothing.
    ground.young = 1e15;
    scene.terrain = {{height_field(square_of(100), 40, 40, ditch), ground}};
    scene.run.contacts = seed % 5 == 0 ? ContactMethod::kCrowd : ContactMethod::kExact;
    const Shape shapes[] = {box_shape({1, 0.7, 0.2}), sphere_shape(0.4), eota_shape({2, 1, 1}),
                            box_shape(uniform(0.2))};
    BlockRelease& block = add_block(scene, shapes[seed % 4], {-10, 3, 14});
    block.velocity = {0.5 * seed, 2, -5};
    block.spin = {3, 0.3 * seed, -2};
    Running run(scene);
    const double weight = run.block().mass * kGravity;
    double least = run.energy();
    run.finish([&] {
      ASSERT_LT(run.energy(), least + 2e-3 * weight) << seed;
      least = min(least, run.energy());
    });
    const BlockRecord end = run.block();
    EXPECT_EQ(end.fate, Fate::kStopped) << seed;
    const double height = end.position.z - ditch(end.position.x, end.position.y);
    EXPECT_THAT(height / shapes[seed % 4].outer_radius,
                testing::AllOf(testing::Gt(-1.5), testing::Lt(1.4)))
        << seed;
  }
}

TEST(Penetration, LeavesABlockThatIsWhollyBuriedWhereItStopped) {
  Scene scene = level_scene(3, {.strength = 50e3, .young = 1e15});
  add_block(scene, eota_shape(uniform(0.5)), {0, 0, 0.3}).velocity = {1, 0, -20};
  Running run(scene);
  double lowest = 0;
  const BlockRecord end = run.finish([&] { lowest = min(lowest, run.block().position.z); }).block();
  EXPECT_LT(lowest, -0.1);
  EXPECT_NEAR(end.position.z, lowest, 1e-3);
  EXPECT_EQ(end.fate, Fate::kStopped);
}

TEST(Penetration, StopsABallOnAGentleSlopeAtAnySpeed) {
  for (const double speed : {0.0, 0.05, 0.5, 5.0}) {
    Scene scene = level_scene(30, kSoil);
    scene.run.gravity = {0.1 * kGravity, 0, -kGravity};
    scene.run.stop_at_rest = true;
    BlockRelease& ball = add_block(scene, sphere_shape(0.6), {0, 0, 0.6});
    ball.velocity = {speed, 0, 0};
    ball.spin = {0, speed / 0.6, 0};
    EXPECT_EQ(Running(scene).finish().block().fate, Fate::kStopped) << speed;
  }
}

TEST(Penetration, PassesNoThinWall) {
  for (const double thickness : {0.02, 0.1, 0.3, 1.0}) {
    Scene scene = weightless(0.5);
    const TriangleMesh wall = box_shape({thickness, 20, 20}).surface;
    scene.terrain = {{wall, {.strength = 100e3}}};
    add_block(scene, eota_shape(uniform(0.6)), {-2, 0.3, 0.2}).velocity = {30, 1, 0};
    const BlockRecord end = Running(scene).finish().block();
    EXPECT_LT(end.position.x, 0.5 * thickness) << thickness;
    EXPECT_LT(end.velocity.x, 0.1) << thickness;
  }
}

TEST(Penetration, LeavesTheSoilForARoadWithoutGainingEnergy) {
  Scene scene = level_scene(1.5, {.friction = 0.3, .strength = 100e3});
  scene.zones = {{"road", area_of({rectangle({1.2, -9}, {99, 9})}), Ground{0}}};
  add_block(scene, sphere_shape(0.5), {0, 0, 0.51}).velocity = {12, 0, -3};
  Running run(scene);
  while (run.block().position.x < 1.25) run->step();
  const double energy = run.energy();
  EXPECT_LT(run.block().position.z, 0.4);
  EXPECT_GT(run.finish().block().position.z, 0.499);
  EXPECT_LE(run.energy(), 1.0001 * energy);
}

TEST(Stones, HoldASphereUpToHalfItsPivotingAngle) {
  const double tangent = tan(0.5 * std::asin(0.25 / 1.25));
  for (const double share : {0.95, 1.5}) {
    Scene scene = level_scene(2, {.friction = 1, .stone_size = 0.25});
    scene.run.gravity = {10 * share * tangent, 0, -10};
    add_block(scene, sphere_shape(0.5), {0, 0, 0.5});
    EXPECT_NEAR(Running(scene).finish().block().velocity.x,
                2 * 10 * tangent * max(share - 1, 0.0) / 1.4, 1e-4);
  }
}

// How far blocks come down a slope of 37 degrees in 6 s, and how far they stray to the side.
std::array<Estimate, 2> descent_on(const Ground& ground, int cells, const Height& bumps) {
  Scene scene = empty_scene(6);
  scene.run.step = 0.01;
  const Height slope = [&](double x, double y) { return bumps(x, y) - 0.75 * x; };
  scene.terrain = {
      {height_field({{-10, -40, 0}, {110, 40, 0}}, 3 * cells, 2 * cells, slope), ground}};
  add_block(scene, sphere_shape(0.3), {0, 0, 6}).velocity = {8, 0, -6};
  const auto runs = Repeats(scene, {.scatter = 4}).run(300);
  const auto way = [](const RunRecord& run) {
    return run.blocks[0].position - run.blocks[0].start;
  };
  return {mean_of(runs, [&](const RunRecord& run) { return way(run).x; }),
          mean_of(runs, [&](const RunRecord& run) { return fabs(way(run).y); })};
}

TEST(Roughness, DoesNotDependOnTheCell) {
  const Height even = [](double, double) { return 0.0; };
  // Its RMS slope is 0.12, and cells of 5 m show little of it.
  const Height rough = [](double x, double y) {
    return 0.31 * value_noise({x / 2 + 0.3, y / 2 + 0.3}, 5).value;
  };
  const Ground rigid{.friction = 0.8, .restitution = 0.3};
  for (Ground ground : {kSoil, rigid}) {
    EXPECT_LT(descent_on(ground, 8, even)[1].mean, 0.05);
    ground.roughness_slope = 0.15;
    const auto [down, aside] = descent_on(ground, 8, even);
    EXPECT_GT(aside.mean, 2);
    const auto fine = descent_on(ground, 80, even);
    EXPECT_LT(fabs(excess_of(fine[0], down)), 3);
    EXPECT_LT(fabs(excess_of(fine[1], aside)), 3);
    for (const int cells : {8, 27, 80}) {
      const auto found = descent_on(ground, cells, rough);
      std::printf("Cells of %.1f m: %.2f of the descent, and %.2f of the spread\n", 40.0 / cells,
                  found[0].mean / down.mean, found[1].mean / aside.mean);
      EXPECT_NEAR(found[0].mean / down.mean, 1, 0.1) << cells;
      EXPECT_NEAR(found[1].mean / aside.mean, 1, 0.25) << cells;
    }
  }
}

TEST(Rocking, EndsOnAFineMesh) {
  Scene scene = empty_scene(60);
  scene.run.stop_at_rest = true, scene.run.step = 0.01;
  const Height bumps = [](double x, double y) { return 0.03 * value_noise({x, y}, 1).value; };
  scene.terrain = {{height_field(square_of(8), 160, 160, bumps), {0.9, 0.1}}};
  add_block(scene, eota_shape(uniform(1.12)), {0, 0, 1});
  for (const RunRecord& run : Repeats(scene, {.random_orientation = true, .scatter = 4}).run(200))
    EXPECT_EQ(run.blocks[0].fate, Fate::kStopped) << run.run;
}

TEST(DrawnGround, IsLogUniformWithinItsSpread) {
  Scene scene = level_scene(10, {.friction = 0.5, .spread = {.friction = 2}, .is_drawn = true});
  scene.run.stop_at_rest = true;
  add_block(scene, box_shape({1, 1, 0.1}), {0, 0, 0.05}).velocity = {5, 0, 0};
  const auto runs = Repeats(scene, {}).run(400);
  const auto exponent = [](const RunRecord& run) {
    return std::log2(25 / (2 * kGravity * run.blocks[0].position.x) / 0.5);
  };
  for (const RunRecord& run : runs) EXPECT_LT(fabs(exponent(run)), 1.001);
  EXPECT_LT(fabs(excess_of(mean_of(runs, exponent), {0, 0})), 3);
  const auto squared = [&](const RunRecord& run) { return square(exponent(run)); };
  EXPECT_LT(fabs(excess_of(mean_of(runs, squared), {1.0 / 3, 0})), 3);
}

}  // namespace
}  // namespace scree::test

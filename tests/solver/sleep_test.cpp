#include <iostream>

#include "scree/solver/mpm/continuum.hpp"
#include "scree/tests/solver/scenes.hpp"

namespace scree::test {
namespace {

Scene bed_scene(double duration) {
  const Box bed{{-2, -0.05, -0.4}, {2, 0.05, 0}};
  Scene scene = sand_scene(duration, 0.05, bed);
  scene.domain = {{bed.low, {2, 0.05, 2}}, Wall::kSlip, Wall::kStick, true};
  scene.grid.may_sleep = true;
  return scene;
}

TEST(Sleep, ABedAtRestTakesNoStepsAndKeepsItsStress) {
  Running run(bed_scene(2));
  const std::vector<double> pressures = run->local_points({PointQuantity::kPressure, "", 1, false});
  const double stored = run->totals().elastic;
  run.finish();
  EXPECT_LE(run->points().steps, 2 * mpm::kAsleep * std::ssize(pressures));
  EXPECT_GT(stored, 0);
  EXPECT_NEAR(run->totals().elastic / stored, 1, 1e-3);
}

TEST(Sleep, ABlockSinksAsFarIntoASleepingBedAndIsThenBorne) {
  Scene scene = bed_scene(4);
  add_block(scene, box_shape({0.2, 0.1, 0.2}), {0, 0, 0.6});
  Running sleeping(scene);
  sleeping.finish();
  scene.grid.may_sleep = false;
  Running awake(scene);
  awake.finish();
  const auto depth = [](Running& run) { return 0.1 - run.block().position.z; };
  std::cout << "Depths " << depth(sleeping) << " and " << depth(awake) << " m, for "
            << sleeping->points().steps << " and " << awake->points().steps << " point-steps\n";
  EXPECT_GT(depth(awake), 0.02);
  EXPECT_NEAR(depth(sleeping) / depth(awake), 1, 0.03);
  EXPECT_EQ(sleeping.block().fate, Fate::kStopped);
  EXPECT_LT(sleeping->points().steps, awake->points().steps / 2);
}

TEST(Sleep, FixedSandSleepsAndStillBearsWhatLandsOnIt) {
  Scene scene = bed_scene(10);
  scene.run.stop_at_rest = true;
  scene.materials.push_back(scene.materials[0]);
  std::get<Sand>(scene.materials[0].model).is_fixed = true;
  scene.fills.push_back({1, {{-0.2, -0.05, 0.3}, {0.2, 0.05, 0.5}}});
  Running run(scene);
  run.finish();
  EXPECT_LT(run->time(), 5);
  const std::vector<Vec3> places = run.vectors(PointQuantity::kPosition);
  const std::vector<double> materials = run.scalars(PointQuantity::kMaterial);
  // The limit is half way down to the bed's highest points.
  for (std::size_t n = 0; n < places.size(); ++n)
    EXPECT_EQ(places[n].z > -0.00625, materials[n] == 1);
}

// The share of a pulse's energy that is left once it has met the end of what is awake. No review
// wakes the rest.
double energy_left(Vec3 velocity, double awake_until) {
  const Box bar{{0, 0, 0}, {8, 0.05, 0.2}};
  Scene scene = sand_scene(1, 0.05, bar);
  scene.run.gravity = {};
  scene.domain = {{{-1, 0, 0}, bar.high}, Wall::kSlip, Wall::kSlip, true};
  scene.materials[0] = {.density = 1000, .model = Elastic{{.young = 1e7, .poisson = 0}}};
  scene.grid.may_sleep = true;
  constexpr int kSlices = 20;
  for (int n = 0; n < kSlices; ++n) {
    scene.fills.push_back({0,
                           {{0.1 * n, 0, 0}, {0.1 * (n + 1), 0.05, 0.2}},
                           square(std::sin(kPi * (n + 0.5) / kSlices)) * velocity});
  }
  const std::unique_ptr<Communicator> ranks = single_rank();
  const World world(scene);
  Timings timings;
  mpm::Continuum points(Space(), scene, world, *ranks, timings, 0);
  points.start(scene, world, {}, [] {});
  std::vector<int> quiet_steps;
  for (const mpm::Batch& batch : points.batches())
    quiet_steps.push_back(
        points.grid().spacing().points_of(batch.tile).low.x - 1 > awake_until ? mpm::kAsleep : 0);
  points.set_quiet_steps(quiet_steps);
  const auto energy = [&] { return points.totals().kinetic + points.totals().elastic; };
  const double first = energy(), step = points.limits().cfl_dt(0);
  // At 100 m/s, the half that set out backward has then travelled 6 m.
  for (int n = 0; n < 0.06 / step; ++n) {
    points.update_grid(n * step, step, {});
    points.advance_points((n + 1) * step, step);
  }
  return energy() / first;
}

TEST(Sleep, SleepersAbsorbAWave) {
  const double reflected = energy_left({0.01, 0, 0}, 3), passed = energy_left({0.01, 0, 0}, 100);
  std::cout << "Of the energy, " << reflected << " comes back, and " << passed << " goes on\n";
  EXPECT_LT(reflected, 0.02);
  EXPECT_GT(passed, 0.8);
}

}  // namespace
}  // namespace scree::test

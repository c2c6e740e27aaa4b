// What many grains do together, and a continuum does not.
#include "scree/tests/solver/grains/beds.hpp"

namespace scree::test {
namespace {

// The share of the weight on the floor, in heights of grains: the height itself, in a liquid.
double head_on_floor(double height, Wall walls) {
  Scene scene = bin_scene(1, 5, 5);
  scene.domain->walls = walls;
  add_grains(scene, {}, {5, 5, height});
  scene.probes = {{.quantity = ProbeQuantity::kForce, .box = {{0, 0, -1}, {1, 1, 0}}}};
  Running run(scene);
  // A column rings for long, so the force is a mean.
  double force = 0, readings = 0;
  run.finish([&] {
    if (run->time() > 0.4 && run->steps() % 20 == 0) force -= run->probes()[2], ++readings;
  });
  return height * force / readings / (run->totals().mass * kGravity);
}

TEST(Silo, PressesItsFloorNoHarderOnceItIsTall) {
  EXPECT_NEAR(head_on_floor(60, Wall::kSlip), 60, 3);
  const double low = head_on_floor(3, Wall::kStick), tall = head_on_floor(30, Wall::kStick),
               taller = head_on_floor(60, Wall::kStick);
  RecordProperty("heads", testing::PrintToString(std::array{low, tall, taller}));
  EXPECT_GT(tall, low);
  EXPECT_LT(taller, 1.2 * tall);
  EXPECT_LT(taller, 15);
}

// Of a wedge against a wall, from the middle of its mass.
double angle_of_heap(const grains::Clump& clump) {
  Scene scene = bin_scene(4, 200, 5, Periodic::kY);
  scene.run.stop_at_rest = true;
  Population& population = add_grains(scene, {0, 0, 14}, {3.1, 5, 17.1});
  population.clump = clump, population.placing = Placing::kPoured, population.count = 500,
  population.velocity = {0, 0, -0.3};
  population.young = 5e5;
  Running run(scene);
  Vec3 sum;
  for (const SphereRecord& sphere : spheres_of(run.finish())) sum += sphere.position;
  EXPECT_EQ(run->grains()->stats().present, 500);
  return atan(sum.z / sum.x) / radians(1);
}

TEST(Heap, IsSteeperOfClumpsThanOfSpheres) {
  const double spheres = angle_of_heap({}), clumps = angle_of_heap(grains::tetrahedron());
  RecordProperty("angles", testing::PrintToString(std::array{spheres, clumps}));
  EXPECT_GT(clumps, spheres + 4);
}

// Water holds sand, and not gravel, so these grains are of half a millimetre.
double height_left(double moisture) {
  constexpr double kScale = 0.05;
  Scene scene = bin_scene(0.12, 200 * kScale, 5 * kScale, Periodic::kY);
  Population& population =
      add_grains(scene, kScale * Vec3{96, 0, 0}, kScale * Vec3{104, 5, 16}, kScale * kSize);
  population.moisture = moisture, population.young = 3e5, population.rolling_friction = 0.05;
  Running run(scene);
  const double start = mean_height(spheres_of(run));
  return mean_height(spheres_of(run.finish())) / start;
}

TEST(Column, StandsDampAndFallsDry) {
  const double dry = height_left(0), damp = height_left(0.02);
  RecordProperty("heights", testing::PrintToString(std::array{dry, damp}));
  EXPECT_LT(dry, 0.5);
  EXPECT_GT(damp, 0.85);
}

double height_of_intruder(double amplitude) {
  Scene scene = bin_scene(amplitude > 0 ? 8 : 1, 9, 9);
  scene.domain->walls = Wall::kStick;
  add_grains(scene, {}, {9, 9, 10}).young = 5e5;
  add_grain(scene, {4.5, 4.5, 1.5}, {}, 3).young = 5e5;
  scene.granular.settings.shake = {0, 0, amplitude};
  scene.granular.settings.frequency = 6;
  Running run(scene);
  const Spheres end = spheres_of(run.finish());
  return static_cast<double>(std::ranges::count_if(end,
                                                   [&](const SphereRecord& sphere) {
                                                     return sphere.position.z <
                                                            end.back().position.z;
                                                   })) /
         static_cast<double>(end.size());
}

TEST(Bed, LiftsALargeGrainWhenShaken) {
  const double still = height_of_intruder(0), shaken = height_of_intruder(0.02);
  RecordProperty("below", testing::PrintToString(std::array{still, shaken}));
  EXPECT_LT(still, 0.25);
  EXPECT_GT(shaken, 0.75);
}

// In kg/s for each metre of width, over the end of the run.
double drift_in(double wind) {
  Scene scene = bin_scene(1.5, 20, 6, Periodic::kBoth);
  add_grains(scene, {}, {20, 6, 4}).rolling_friction = 0.1;
  scene.granular.wind = {.velocity = {wind, 0, 0}, .ramp = 0.5};
  Running run(scene);
  return run.finish()->totals().momentum.x / (20 * 6 * square(kSize));
}

TEST(Bed, DriftsOnlyAboveAThresholdOfWind) {
  const std::array drifts{drift_in(10), drift_in(20), drift_in(30), drift_in(40)};
  RecordProperty("drifts", testing::PrintToString(drifts));
  EXPECT_EQ(drifts[0], 0);
  EXPECT_EQ(drifts[1], 0);
  EXPECT_GT(drifts[2], 0.1);
  EXPECT_GT(drifts[3], 2 * drifts[2]);
}

Scene bed_scene(double duration, double moisture = 0) {
  Scene scene = bin_scene(duration, 40, 6, Periodic::kY);
  Population& population = add_grains(scene, {}, {40, 6, 6});
  population.rolling_friction = 0.1, population.moisture = moisture;
  return scene;
}

TEST(Bed, BearsItsWeightAsStress) {
  Scene scene = bed_scene(3);
  scene.run.stop_at_rest = true;
  scene.probes = {{.quantity = ProbeQuantity::kStress, .box = scene.domain->box}};
  Running run(scene);
  EXPECT_LT(run.finish()->time(), 2);
  // The virial theorem: stress times volume is weight times height.
  const double moment = run->totals().potential;
  EXPECT_NEAR(run->probes()[2] * scene.domain->box.volume() / moment, 1, 0.005);
  double averaged = 0, solid = 0;
  const Vec3 edge = run->grains()->cell_edges();
  for (const grains::CellRecord& cell : run->grains()->cells())
    averaged += cell.stress.zz, solid += cell.packing;
  EXPECT_NEAR(averaged * edge.x * edge.y * edge.z / moment, 1, 0.005);
  EXPECT_NEAR(2650 * solid * edge.x * edge.y * edge.z / run->totals().mass, 1, 1e-12);
}

TEST(Bed, SleepsWetOrDryAndWakesWhereABlockLands) {
  for (const double moisture : {0.0, 0.02}) {
    const auto depth = [&](bool may_sleep) {
      Scene scene = bed_scene(5, moisture);
      scene.run.stop_at_rest = true;
      scene.run.may_sleep = may_sleep;
      // It is thrown up, to come down on a bed that has settled.
      add_block(scene, sphere_shape(0.015), {0.06, 0.03, 0.1}).velocity = {0, 0, 5};
      scene.blocks[0].density = 500;
      Running run(scene);
      run_until(run, 0.98);
      const GrainStats before = run->grains()->stats();
      EXPECT_EQ(before.awake, may_sleep ? 0 : before.present);
      run_until(run, 1.03);
      EXPECT_GT(run->grains()->stats().awake, 100);
      EXPECT_EQ(run.finish()->grains()->stats().awake, may_sleep ? 0 : before.present);
      EXPECT_LT(run->time(), 5);
      return run.block().position.z;
    };
    EXPECT_NEAR(depth(true), depth(false), kSize);
  }
}

TEST(Bed, FollowsATrapdoorHoweverSlow) {
  Scene scene = bin_scene(3.5, 6, 6);
  BlockRelease& floor = add_block(scene, box_shape({0.2, 0.2, 0.02}), {0.03, 0.03, 0.1});
  floor.is_fixed = true,
  floor.supports.edit().path = {{2.5, floor.position}, {3.5, floor.position - Vec3{0, 0, 0.001}}};
  Population& population = add_grains(scene, {0, 0, 11}, {6, 6, 31});
  population.rolling_friction = 0.1, population.restitution = 0.2;
  Running run(scene);
  run_until(run, 2.49);
  EXPECT_EQ(run->grains()->stats().awake, 0);
  const double top = spheres_of(run).back().position.z;
  EXPECT_NEAR(top - spheres_of(run.finish()).back().position.z, 0.001, 2e-4);
}

TEST(Bed, StaysInItsPlane) {
  Scene scene = bin_scene(0.4, 30, 1);
  scene.domain->plane_strain = true;
  add_grains(scene, {}, {8, 1, 20}).clump = grains::elongated(2);
  Running run(scene);
  const double start = mean_height(spheres_of(run));
  for (const SphereRecord& sphere : spheres_of(run.finish()))
    ASSERT_NEAR(sphere.position.y, kSize / 2, 1e-6);
  EXPECT_LT(mean_height(spheres_of(run)), 0.8 * start);
}

}  // namespace
}  // namespace scree::test

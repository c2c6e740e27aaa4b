// What the transfer between points and nodes must keep, and what must not change a flow.
#include <gtest/gtest.h>

#include "scree/tests/solver/scenes.hpp"

namespace scree::test {
namespace {

constexpr auto kPosition = PointQuantity::kPosition;

double mean_height(const Running& run) {
  const std::vector<Vec3> places = run.vectors(kPosition);
  double sum = 0;
  for (const Vec3& place : places) sum += place.z;
  return sum / static_cast<double>(places.size());
}

TEST(Transfer, FreeFallIsExactWhileTheStepChanges) {
  Scene scene = sand_scene(1, 0.1, {{0, 0, 0}, {0.2, 0.2, 0.2}});
  scene.fills[0].velocity = {0, 0, 2};
  Running run(scene);
  const double energy = run.energy();
  EXPECT_NEAR(mean_height(run.finish()), 0.1 + 2 - kGravity / 2, 1e-9);
  EXPECT_NEAR(run.energy(), energy, 1e-9 * energy);
}

TEST(Transfer, BodiesThatCollideOffCentreKeepTheirAngularMomentum) {
  Scene scene = sand_scene(0.5, 0.05, {{-0.4, -0.15, -0.05}, {-0.1, 0.15, 0.25}});
  scene.run.gravity = {};
  std::get<Sand>(scene.materials[0].model).cohesion = 2000;
  scene.fills.push_back({0, {{0.1, -0.15, -0.25}, {0.4, 0.15, 0.05}}});
  scene.fills[0].velocity = {1, 0, 0}, scene.fills[1].velocity = {-1, 0, 0};
  Running run(scene);
  const Totals before = run->totals(), after = run.finish()->totals();
  ASSERT_LT(after.kinetic, 0.8 * before.kinetic);
  EXPECT_LT(norm(after.momentum), 1e-10 * before.mass);
  EXPECT_LT(norm(after.angular_momentum - before.angular_momentum),
            5e-3 * norm(before.angular_momentum));
}

TEST(Transfer, ACollapseDependsOnNeitherTheStiffnessNorTheStep) {
  const auto height_left = [](double young, std::optional<double> step) {
    Scene scene = sand_scene(0.6, 0.0125, {{0, 0, 0}, {0.1, 1, 0.15}});
    scene.domain = {{{0, 0, 0}, {1, 1, 1}}, Wall::kSlip, Wall::kStick, true};
    std::get<Sand>(scene.materials[0].model).young = young;
    scene.grid.step = step;
    return mean_height(Running(scene).finish());
  };
  const double height = height_left(1e6, {});
  EXPECT_NEAR(height_left(3e7, {}) / height, 1, 0.03);
  EXPECT_NEAR(height_left(1e6, 3.5e-5) / height, 1, 0.03);
}

// Prandtl's strip bears (2 + pi) c. It is measured while the strip has sunk by under half a cell.
TEST(Locking, AStripOnClayBearsPrandtlsLoadWhateverPoissonsRatio) {
  for (const double poisson : {0.4, 0.499}) {
    Scene scene = sand_scene(0.2, 0.1, {{-2, -0.5, -1}, {2, 0.5, 0}});
    scene.run.gravity = {};
    scene.domain = {{{-2, -0.5, -1}, {2, 0.5, 2}}, Wall::kSlip, Wall::kStick, true};
    Bingham clay{.yield_stress = 5000};
    clay.young = 3e6, clay.poisson = poisson;
    scene.materials = {{.density = 1800, .model = clay}};
    BlockRelease& strip = add_block(scene, box_shape(uniform(1)), {0, 0, 0.5});
    strip.density = 1e7, strip.velocity = {0, 0, -0.2};
    Running run(scene);
    while (run->time() < 0.1) run->step();
    const double time = run->time(), speed = run.block().velocity.z;
    const double force = 1e7 * (run.finish().block().velocity.z - speed) / (run->time() - time);
    EXPECT_NEAR(force / 5000 / (2 + kPi), 1, 0.1) << poisson;
  }
}

// Sand of little friction comes to rest at nearly the pressure of the weight above it. Without
// smoothing, single points have five times that or none. The deposit is 16 cells deep.
TEST(Locking, ADepositHasASmoothPressure) {
  Scene scene = sand_scene(4, 0.0125, {{0, 0, 0}, {0.2, 1, 0.6}});
  scene.domain = {{{0, 0, 0}, {0.6, 1, 1}}, Wall::kSlip, Wall::kStick, true};
  std::get<Sand>(scene.materials[0].model).friction_angle = 10;
  Running run(scene);
  const std::vector<Vec3> places = run.finish().vectors(kPosition);
  const std::vector<double> pressures = run.scalars(PointQuantity::kPressure);
  double error = 0, size = 0;
  for (std::size_t p = 0; p < places.size(); ++p) {
    double top = 0;
    for (const Vec3& other : places) {
      if (fabs(other.x - places[p].x) < 0.00625) top = max(top, other.z + 0.003125);
    }
    const double weight = 1500 * kGravity * (top - places[p].z);
    error += square(pressures[p] - weight), size += square(weight);
  }
  EXPECT_LT(sqrt(error / size), 0.15);
}

TEST(Locking, ShakenSandKeepsItsVolume) {
  Scene scene = sand_scene(4.5, 0.025, {{0, 0, 0.1}, {0.2, 1, 0.3}});
  scene.domain = {{{0, 0, -0.1}, {0.2, 1, 1}}, Wall::kSlip, Wall::kStick, true};
  BlockRelease& table = add_block(scene, box_shape({0.4, 1, 0.2}), {0.1, 0.5, 0});
  table.is_fixed = true;
  for (int half = 0; half <= 80; ++half)
    table.supports.edit().path.push_back({0.05 * half, {0.1, 0.5, half % 2 == 0 ? 0 : 0.01}});
  Running run(scene);
  const auto depth = [&] {
    const std::vector<Vec3> places = run.vectors(kPosition);
    const double mean = mean_height(run);
    double squares = 0;
    for (const Vec3& place : places) squares += square(place.z - mean);
    return sqrt(12 * squares / static_cast<double>(places.size()));
  };
  run.finish();
  EXPECT_NEAR(depth(), 0.2, 0.02 * 0.2);
}

}  // namespace
}  // namespace scree::test

// Bodies of points part, pass and slide, and the fills of one body stay bonded.
#include "scree/solver/core/errors.hpp"
#include "scree/tests/solver/scenes.hpp"

namespace scree::test {
namespace {

// Fills of rubber in plane strain. The first is of material 0, and the others of material 1.
Scene rubber(double duration, const std::vector<std::pair<Box, Vec3>>& fills, double young = 1e6) {
  Scene scene = weightless(duration);
  scene.grid.cell = 0.05;
  scene.domain = {{{-4, 0, -1}, {4, 1, 2}}, Wall::kSlip, Wall::kStick, true};
  Elastic model;
  model.young = young, model.poisson = 0;
  scene.materials.assign(2, {.density = 1000, .model = model});
  for (const auto& [box, velocity] : fills)
    scene.fills.push_back({scene.fills.empty() ? 0 : 1, box, velocity});
  return scene;
}

// Of material 0.
Vec3 mean_velocity(const Running& run) {
  const std::vector<Vec3> velocities = run.vectors(PointQuantity::kVelocity);
  const std::vector<double> materials = run.scalars(PointQuantity::kMaterial);
  Vec3 sum;
  for (std::size_t p = 0; p < velocities.size(); ++p)
    sum += materials[p] == 0 ? velocities[p] : Vec3{};
  return sum / static_cast<double>(std::ranges::count(materials, 0));
}

constexpr Box kLeft{{-1, 0, 0}, {0, 1, 0.4}}, kRight{{0, 0, 0}, {1, 1, 0.4}};

TEST(Bodies, ThatOnlyTouchPartAtTheirOwnSpeeds) {
  Running run(rubber(0.3, {{kLeft, {-0.5, 0, 0}}, {kRight, {0.5, 0, 0}}}));
  EXPECT_NEAR(mean_velocity(run.finish()).x, -0.5, 1e-9);
}

TEST(Bodies, OfOneNameAreWelded) {
  Scene scene = rubber(0.3, {{kLeft, {-0.5, 0, 0}}, {kRight, {0.5, 0, 0}}});
  scene.fills[0].body = scene.fills[1].body = "bar";
  Running run(scene);
  run.finish();
  // Apart, the ends would have reached 1.15 m. The wave moves them by 16 mm at most.
  EXPECT_LT(std::ranges::max(run.vectors(PointQuantity::kPosition), {}, &Vec3::x).x, 1.02);
}

TEST(Bodies, PassAcrossAGapWithoutBraking) {
  for (const double gap : {0.5, 1.0, 2.0}) {
    const Box above = kRight.shifted({0.2, 0, 0.4 + 0.05 * gap});
    Running run(rubber(1, {{kLeft, {1, 0, 0}}, {above, {-1, 0, 0}}}));
    EXPECT_NEAR(mean_velocity(run.finish()).x, 1, 1e-3) << gap;
  }
}

// Equal bars swap their velocities. The short waves of the sharp front are damped, and bars that
// are 20 cells long keep that loss under a tenth.
TEST(Bodies, CollideWhereTheyTouchAndRebound) {
  Running run(rubber(0.3, {{kLeft.shifted({-0.08, 0, 0}), {1, 0, 0}}, {kRight, {}}}));
  const Totals before = run->totals();
  while (run->time() < 0.06) run->step();
  EXPECT_NEAR(mean_velocity(run).x, 1, 0.01);
  EXPECT_NEAR(mean_velocity(run.finish()).x, 0, 0.1);
  EXPECT_LT(norm(run->totals().momentum - before.momentum), 1e-10 * before.mass);
  EXPECT_LT(run.energy(), before.kinetic * (1 + 1e-3));
}

// A block on a bed, under gravity that leans as on a slope of 30 degrees.
Scene block_on_a_bed(double height) {
  const double top = -1 + height;
  Scene scene = rubber(
      0.6, {{{{-0.4, 0, top}, {0.4, 1, top + 0.2}}, {}}, {{{-1, 0, -1}, {2, 1, top}}, {}}}, 1e7);
  scene.run.gravity = kGravity * Vec3{sin(radians(30)), 0, -cos(radians(30))};
  return scene;
}

TEST(Bodies, SlideByCoulombsLawWhereverTheGridLies) {
  for (const double height : {0.2, 0.2125, 0.225}) {
    for (const double friction : {0.0, 0.3, 0.7}) {
      Scene scene = block_on_a_bed(height);
      scene.fills[0].body = "block";
      scene.fills[0].friction = friction;
      Running run(scene);
      const Vec3 gravity = scene.run.gravity;
      EXPECT_NEAR(mean_velocity(run.finish()).x, 0.6 * max(gravity.x + friction * gravity.z, 0.0),
                  0.05 * 0.6 * gravity.x)
          << height << " " << friction;
    }
  }
}

TEST(Bodies, UnnamedLayersAreBonded) {
  Scene scene = block_on_a_bed(0.2);
  scene.fills[0].friction = 0;
  Running run(scene);
  EXPECT_NEAR(mean_velocity(run.finish()).x, 0, 0.02);
}

TEST(Bodies, MoreNamesThanTheLimitAreRefused) {
  Scene scene = rubber(0.01, {{kLeft, {}}});
  for (int n = 0; n < mpm::kMostBodies; ++n) {
    scene.fills.push_back({1, Box{{0, 0, 0}, {0.05, 1, 0.05}}.shifted({0.05 * n, 0, 0})});
    scene.fills.back().body = std::to_string(n);
  }
  EXPECT_THROW(Running{scene}, Error);
}

}  // namespace
}  // namespace scree::test

// Water on terrain: walls that hold it, and beds that brake it.
#include <gmock/gmock.h>

#include <numbers>

#include "scree/tests/verification/water_case.hpp"

namespace scree::test {
namespace {

TEST(WaterOnTerrain, PondStaysBehindAWallOfAnyThickness) {
  for (const char* wall : {"profile = [[4, 0], [4, 4], [6, 4], [6, 0]], width = 8",
                           "profile = [[4, -1], [4, 4], [4.05, 4], [4.05, -1]], width = 8",
                           "profile = [[4, 0], [4, 4]], width = 8",
                           "line = [[5, -2], [5, 2]], height = 4, width = 2"}) {
    SCOPED_TRACE(wall);
    const Trial trial(fmt::format(R"(
      run.duration = 3
      domain = {{ box = [[-2, 0, -3], [20, 0.2, 10]], plane_strain = true }}
      terrain = [{{ profile = [[-10, 0], [25, 0]], width = 8 }}, {{ {} }}]
      grid.cell = 0.2
      material.water = {{ model = "water", density = 1000 }}
      fill = [{{ material = "water", box = [[-2, 0, 0], [4, 0.2, 2]] }}])",
                                  wall));
    const Results results = trial.complete();
    for (const Dot& dot : dots_of(results, 0))
      ASSERT_TRUE(dot.mass > 0 && dot.x < 4 && dot.z > 0) << dot.x << ", " << dot.z;
    EXPECT_LT(largest(results.points("velocity")), 0.05 * std::sqrt(kG * 2));
  }
}

// The flow is one or two cells deep, so drops of it are pinched in the folds of the gully.
TEST(WaterOnTerrain, ThinDebrisFlowGainsNoEnergyInAGullyOrAtItsDam) {
  const auto data = outside_data("tirol");
  if (!data) GTEST_SKIP() << "The terrain is avaAlr.tif, from AvaFrame";
  const Trial trial(fmt::format(R"(
    run.duration = 14
    terrain = [{{ file = '{}' }},
      {{ line = [[255620, 380418], [255680, 380418]], height = 10, width = 4, side_slope = 85 }}]
    ground.default.friction = 0.3
    domain = {{ box = [[255600, 380405, 1430], [255700, 380570, 1540]], walls = "open" }}
    grid.cell = 2.6
    material.slurry = {{ model = "water", density = 1200, viscosity = 0.5 }}
    material.debris = {{ density = 1450, young = 2e7, grain_size = 0.005, dilatancy = 4 }}
    [[fill]]
    material = "debris"
    depth = 4
    saturation = 1
    polygon = [[255646, 380523], [255664, 380523], [255664, 380553], [255646, 380553]])",
                                (*data / "avaAlr.tif").string()));
  EXPECT_LT(energy_gained(trial.complete().history()), 0.01);
}

struct Sheet {
  double depth, speed;
};

// The depth and the mean speed of a sheet on a slope, over 4 m in plan.
Sheet sheet_at(const Results& results, double x, double angle, double density) {
  const std::vector<Dot> dots = dots_of(results, 0);
  const std::vector<double> velocities = results.points("velocity");
  double mass = 0, momentum = 0;
  for (std::size_t p = 0; p < dots.size(); ++p) {
    if (std::abs(dots[p].x - x) > 2) continue;
    mass += dots[p].mass;
    momentum += dots[p].mass * velocities[3 * p];
  }
  return {mass / (4 * density) * std::cos(angle), momentum / mass / std::cos(angle)};
}

TEST(WaterOnTerrain, ViscousSheetRunsAtNusseltsSpeed) {
  const Trial trial(R"(
    run.duration = 5
    domain = { box = [[0, -0.5, -2], [200, 0.5, 70]], plane_strain = true }
    terrain = [{ profile = [[0, 53.59], [200, 0]], width = 2 }]
    grid.cell = 0.125
    material.mud = { model = "water", density = 2000, viscosity = 1000 }
    fill = [{ material = "mud", depth = 1.035, polygon = [[5, -2], [45, -2], [45, 2], [5, 2]] }])");
  const double angle = std::numbers::pi / 12;
  const auto [depth, speed] = sheet_at(trial.complete(), 32, angle, 2000);
  const double expected = 2000 * kG * depth * depth * std::sin(angle) / (3 * 1000);
  EXPECT_NEAR(speed, expected, 0.05 * expected);
}

// Without friction it would gain 11 m/s.
TEST(WaterOnTerrain, TurbulentSheetRunsAtManningsSpeed) {
  const std::string text = R"(
    run.duration = 4
    domain = { box = [[0, -0.5, -2], [400, 0.5, 170]], plane_strain = true }
    terrain = [{ profile = [[0, 120], [400, 0]], width = 2 }]
    grid.cell = 0.25
    material.water = { model = "water", density = 1000 }
    [[fill]]
    material = "water"
    depth = 0.522
    polygon = [[20, -2], [50, -2], [50, 2], [20, 2]]
    velocity = [10, 0, -3])";
  const Trial trial(text);
  const double angle = std::atan(0.3);
  const auto [depth, speed] = sheet_at(trial.complete(), 80, angle, 1000);
  const double expected = std::cbrt(depth * depth) * std::sqrt(std::sin(angle)) / 0.03;
  EXPECT_NEAR(speed, expected, 0.05 * expected);

  const Trial rougher(text);
  const Sheet slower = sheet_at(rougher.complete({"ground.default.manning=0.06"}), 66, angle, 1000);
  const double halved = 0.5 * expected * std::cbrt(std::pow(slower.depth / depth, 2));
  EXPECT_NEAR(slower.speed, halved, 0.05 * halved);
}

}  // namespace
}  // namespace scree::test

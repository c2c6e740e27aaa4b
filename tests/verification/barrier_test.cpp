// The load of a dry avalanche on a barrier.
#include <gmock/gmock.h>

#include <array>

#include "scree/tests/verification/water_case.hpp"

namespace scree::test {
namespace {

// The barrier meets a slope of 37 degrees in a sharp corner. The load at rest scatters by a tenth
// from one cell to the next, so the test takes means over several.
TEST(Barrier, KeepsTheLoadAndTheDensityOfADepositAtRest) {
  const Trial trial(R"(
    run.duration = 8
    terrain = [{ profile = [[0, 18], [24, 0], [24, 6], [26, 6], [26, 0]], width = 2 }]
    ground.default.friction = 0.4
    domain = { box = [[0, -0.5, -2], [26, 0.5, 25]], plane_strain = true }
    grid.cell = 0.125
    material.sand = { density = 1600, young = 2e7, friction_angle = 35 }
    fill = [{ material = "sand", depth = 1.3, polygon = [[2, -2], [10, -2], [10, 2], [2, 2]] }]
    probe = [{ name = "wall", quantity = "force", box = [[23.99, -1, 0], [24.01, 1, 6]] }])");
  constexpr std::array kCells{0.125, 0.13, 0.135, 0.14};
  double load = 0, drift = 0, in_tip = 0;
  for (const double cell : kCells) {
    const Results results = trial.complete({fmt::format("grid.cell={}", cell)});
    const CsvTable probes = probes_of(results);
    // The sand has stopped by 6 s.
    const double last = probes.column("wall_x").back();
    load += last / kCells.size();
    drift += std::abs(last / mean_since(probes, "wall_x", 6) - 1) / kCells.size();
    for (const Dot& dot : dots_of(results, 0)) in_tip += dot.z < 0.6 ? dot.mass / kCells.size() : 0;
  }
  const double density = in_tip / (0.5 * 0.6 * 0.8);
  fmt::print("{:.0f} kN drift by {:.1f} %, and the tip has {:.0f} kg/m3\n", 1e-3 * load,
             100 * drift, density);
  EXPECT_LT(drift, 0.02);
  EXPECT_NEAR(density, 1600, 0.2 * 1600);
  // The load is no less than what holds the deposit as one sliding wedge.
  const double weight = 1600 * 1.3 * 8 * kG;
  EXPECT_GT(load, weight * std::tan(std::atan(0.75) - std::atan(0.4)));
}

}  // namespace
}  // namespace scree::test

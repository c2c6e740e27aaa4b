// The load of a dry avalanche on a barrier.
#include <gmock/gmock.h>

#include "scree/tests/verification/water_case.hpp"

namespace scree::test {
namespace {

// The barrier meets a slope of 37 degrees in a sharp corner.
TEST(Barrier, KeepsTheLoadOfADepositAtRest) {
  const Trial trial(R"(
    run.duration = 8
    terrain = [{ profile = [[0, 18], [24, 0], [24, 6], [26, 6], [26, 0]], width = 2 }]
    ground.default.friction = 0.4
    domain = { box = [[0, -0.5, -2], [26, 0.5, 25]], plane_strain = true }
    grid.cell = 0.2
    material.sand = { density = 1600, young = 2e7, friction_angle = 35 }
    fill = [{ material = "sand", depth = 1.3, polygon = [[2, -2], [10, -2], [10, 2], [2, 2]] }]
    probe = [{ name = "wall", quantity = "force", box = [[23.99, -1, 0], [24.01, 1, 6]] }])");
  const CsvTable probes = probes_of(trial.complete());
  // The sand has stopped by 6 s.
  const double load = mean_since(probes, "wall_x", 6), last = probes.column("wall_x").back();
  fmt::print("{:.0f} kN on average, and {:.0f} kN at last\n", 1e-3 * load, 1e-3 * last);
  EXPECT_NEAR(last, load, 0.02 * load);
  // It is no less than what holds the deposit as one sliding wedge.
  const double weight = 1600 * 1.3 * 8 * kG;
  EXPECT_GT(last, weight * std::tan(std::atan(0.75) - std::atan(0.4)));
}

}  // namespace
}  // namespace scree::test

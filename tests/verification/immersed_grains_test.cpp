// Grains in water and in solids.
#include <gmock/gmock.h>

#include <numeric>

#include "scree/tests/system/small_case.hpp"
#include "scree/tests/verification/water_case.hpp"

namespace scree::test {
namespace {

double sum_of(const std::vector<double>& values) {
  return std::accumulate(values.begin(), values.end(), 0.0);
}

constexpr const char* kTank = R"(
  run = { duration = 0.15 }
  domain.box = [[0, 0, 0], [0.016, 0.016, 0.08]]
  grid.cell = 0.004
  material.oil = { model = "water", density = 1000, viscosity = 0.1 }
  fill = [{ material = "oil", level = 0.072 }]
  output.history = 0.05
)";

// Layers of grains at this pitch, which the grid sees as a uniform suspension.
std::string suspension(double pitch) {
  std::string text = kTank;
  for (int n = 0; n * pitch < 0.06; ++n) {
    const double z = 0.004 + n * pitch;
    text += fmt::format(R"(
      [[grains]]
      diameter = 0.001
      spread = 0
      young = 1e5
      placing = "loose"
      box = [[0, 0, {}], [0.016, 0.016, {}]])",
                        z, z + 0.0013);
  }
  return text;
}

// Of the grains in the middle of the suspension, and over Stokes's speed.
double settling_speed(const Results& results, double& solid_fraction) {
  const std::vector<double> places = results.dataset("final/grains.hdf", "VTKHDF/Points");
  const std::vector<double> velocities =
      results.dataset("final/grains.hdf", "VTKHDF/PointData/velocity");
  std::vector<double> speeds;
  for (std::size_t n = 2; n < places.size(); n += 3) {
    if (places[n] > 0.02 && places[n] < 0.048) speeds.push_back(-velocities[n]);
  }
  const auto count = static_cast<double>(speeds.size());
  solid_fraction = count * std::numbers::pi / 6 * 1e-9 / (0.016 * 0.016 * 0.028);
  return sum_of(speeds) / count / (1650 * kG * 1e-6 / (18 * 0.1));
}

// At a Reynolds number of 0.1, Richardson and Zaki's exponent is 4.65.
TEST(ImmersedGrains, SettleAsRichardsonAndZakiFound) {
  for (const double pitch : {0.004, 0.002, 0.0014}) {
    double fraction = 0;
    const double speed = settling_speed(Trial(suspension(pitch)).complete(), fraction);
    const double expected = std::pow(1 - fraction, 4.65);
    fmt::print("Solid fraction {:.3f}: {:.3f} of their speed\n", fraction, speed / expected);
    // The densest misses a tenth, because it still overturns slowly between the walls.
    EXPECT_NEAR(speed, expected, (fraction < 0.3 ? 0.1 : 0.2) * expected);
  }
}

// In weightless space, grains fly into a cube of sand, and then into a block behind it.
constexpr const char* kVolley = R"(
  run = { duration = 0.2, gravity = [0, 0, 0] }
  grid.cell = 0.25
  material.sand = { density = 1600, young = 1e6, cohesion = 100 }
  fill = [{ material = "sand", box = [[0, 0, 0], [3, 1.5, 1.5]] }]
  grains = [{ diameter = 0.1, placing = "loose", box = [[-1, 0.3, 0.3], [-0.4, 1.2, 1.2]], velocity = [10, 1, 0] }]
  output.history = 0.1
)";

TEST(ImmersedGrains, KeepTheirMomentumWithTheSolidsOnAnyRanks) {
  const Trial trial(kVolley);
  std::vector<double> energies;
  for (const int ranks : {1, 2}) {
    const CsvTable history = trial.complete({}, ranks).history();
    const double momentum = history.column("px").front();
    for (const char* axis : {"px", "py", "pz"})
      EXPECT_NEAR(history.column(axis).back(), history.column(axis).front(), 1e-9 * momentum);
    energies.push_back(history.column("kinetic").back() / history.column("kinetic").front());
  }
  EXPECT_LT(energies[0], 0.3);
  EXPECT_NEAR(energies[1], energies[0], 1e-6);
}

TEST(ImmersedGrains, GoOnFromACheckpointToTheBit) {
  const Trial trial(kVolley);
  const std::string whole = read_text(trial.complete().folder() / "history.csv");
  const std::filesystem::path out =
      trial.complete({"run.duration=0.1", "checkpoint.every=0.1"}).folder();
  ASSERT_EQ(trial.run({"--restart"}).status, 0);
  EXPECT_EQ(read_text(out / "history.csv"), whole);
}

TEST(ImmersedGrains, ThatTheGridWouldResolveAreRefused) {
  expect_one_message(Trial(kVolley).run({"--set=grid.cell=0.05"}), 2, "largest grain");
}

}  // namespace
}  // namespace scree::test

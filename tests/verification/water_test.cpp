// Water, wet sand and floating blocks against closed forms.
#include <gmock/gmock.h>

#include <numbers>

#include "scree/tests/verification/water_case.hpp"

namespace scree::test {
namespace {

using std::numbers::pi;

class InBothModes : public testing::TestWithParam<bool> {
 protected:
  static Arguments mode(Arguments more = {}) {
    if (GetParam()) more.insert(more.end(), kExplicit.begin(), kExplicit.end());
    return more;
  }
};
INSTANTIATE_TEST_SUITE_P(Water, InBothModes, testing::Bool(),
                         [](const auto& mode) { return mode.param ? "Explicit" : "Projection"; });

TEST_P(InBothModes, PoolOverSandStaysStillAndHydrostatic) {
  const Trial trial(tank(0.2, 0.02, 1,
                         R"(
[material.sand]
density = 1600
young = 1e5
grain_size = 5e-4
[[fill]]
material = "sand"
box = [[0, 0, 0], [0.2, 0.1, 0.14]]
[[probe]]
name = "all"
quantity = "force"
box = [[0, 0, 0], [0.2, 0.1, 1]]
)" + level(0.33) + probe("bed", "pressure", 0.1, 0.01) +
                             probe("open", "pressure", 0, 0.21) + probe("top", "surface", 0.1, 0)));
  const Results results = trial.complete(mode());
  const CsvTable probes = probes_of(results);
  const auto near = [](double value, double share) {
    return testing::Each(testing::DoubleNear(value, share * value));
  };
  EXPECT_THAT(probes.column("bed"), near(1000 * kG * 0.32, 0.02));
  EXPECT_THAT(probes.column("open"), near(1000 * kG * 0.12, 0.02));
  EXPECT_THAT(probes.column("top"), near(0.33, 0.005));
  const double mass = 0.02 * (0.33 * 1000 + 0.14 * 1600 * (1 - 1000.0 / 2650));
  EXPECT_NEAR(results.history().column("mass").back(), mass, 1e-9);
  EXPECT_NEAR(mean_since(probes, "all_z", 0.5), -mass * kG, 0.01 * mass * kG);
  EXPECT_LT(largest(results.points("velocity")), 0.002);
}

TEST_P(InBothModes, StandingWaveHasAirysPeriod) {
  // Gravity that leans sets the water swinging about a tilted surface.
  const Trial trial(tank(0.6, 0.02, 2, level(0.3) + probe("side", "surface", 0.01, 0)));
  const CsvTable history = trial.complete(mode({"run.gravity=[0.2, 0, -9.81]"})).history();
  const std::vector<double> times = history.column("time"), momenta = history.column("px");
  std::vector<double> reversals;
  for (std::size_t n = 2; n < times.size(); ++n) {
    if (momenta[n - 1] * momenta[n] < 0)
      reversals.push_back(times[n] - 0.01 * momenta[n] / (momenta[n] - momenta[n - 1]));
  }
  const double number = pi / 0.6,
               period = 2 * pi / std::sqrt(kG * number * std::tanh(number * 0.3));
  ASSERT_GE(reversals.size(), 4U);
  EXPECT_NEAR(reversals[3] / 2, period, 0.02 * period);
}

TEST(Water, ViscousFilmRunsAtNusseltsSpeed) {
  const Trial trial(tank(1.2, 0.01, 0.15, R"(viscosity = 50
[[fill]]
material = "water"
box = [[0.1, 0, 0], [1.1, 0.1, 0.06]])"));
  const Results results = trial.complete({"domain.floor=stick", "run.gravity=[1, 0, -9.81]"});
  const std::vector<double> places = results.points("position"),
                            speeds = results.points("velocity");
  double sum = 0, count = 0;
  for (std::size_t p = 0; p < places.size(); p += 3) {
    if (std::abs(places[p] - 0.6) > 0.05) continue;
    sum += speeds[p];
    ++count;
  }
  const double mean = 1000 * 1 * 0.06 * 0.06 / (3 * 50);
  EXPECT_NEAR(sum / count, mean, 0.1 * mean);
}

// Water is let in under a plug of fixed sand that spans the tank.
TEST(Mixture, SeepageFollowsDarcyAndErgun) {
  for (const double grain : {5e-4, 1e-2}) {
    const Trial trial(tank(0.1, 0.02, 1.5,
                           fmt::format(R"(
[material.plug]
density = 1600
porosity = 0.4
grain_size = {}
fixed = true
[[fill]]
material = "plug"
box = [[0, 0, 0.1], [0.1, 0.1, 0.3]]
[[inflow]]
material = "water"
box = [[0, 0, -0.1], [0.1, 0.1, 0]]
velocity = [0, 0, 0.04]
)",
                                       grain) +
                               level(0.4) + probe("under", "pressure", 0.05, 0.05) +
                               probe("over", "pressure", 0.05, 0.35)));
    const Results results = trial.complete();
    const CsvTable probes = probes_of(results);
    const double loss =
        mean_since(probes, "under", 0.5) - mean_since(probes, "over", 0.5) - 1000 * kG * 0.3;
    const double expected =
        0.2 * (180e-3 * 0.36 * 0.04 / (grain * grain) + 1750 * 0.6 * 0.04 * 0.04 / grain) / 0.064;
    fmt::print("grains of {} m: {:.3f} of the law's loss\n", grain, loss / expected);
    EXPECT_NEAR(loss, expected, 0.03 * expected);
    EXPECT_EQ(results.summary("points.added"), 10 * 6);
    EXPECT_EQ(results.summary("points.final"), results.summary("points.initial") + 60);
  }
}

// A bed that starts without stress hangs on its pore water, which then drains upwards.
TEST(Mixture, BedConsolidatesAsTerzaghiSays) {
  const Trial trial(tank(0.025, 0.0125, 1.5, R"(
[material.silt]
density = 1590
young = 3e5
poisson = 0.3
friction_angle = 45
cohesion = 1e4
grain_size = 2e-4
[[fill]]
material = "silt"
box = [[0, 0, 0], [0.025, 0.1, 0.2]]
velocity = [0, 0, -1e-12]
)" + level(0.25) + probe("base", "pressure", 0.01, 0)));
  const CsvTable probes = probes_of(trial.complete({"output.probes=0.1"}));
  const double permeability = 4e-8 * 0.064 / (180 * 0.36), modulus = 3e5 * 0.7 / (1.3 * 0.4);
  const double load = 0.6 * 1650 * kG * 0.2;
  const std::vector<double> times = probes.column("time"), pressures = probes.column("base");
  double worst = 0;
  for (std::size_t row = 1; row < times.size(); ++row) {
    const double factor = permeability / 1e-3 * modulus * times[row] / 0.04;
    double share = 0;
    for (int m = 0; m < 50; ++m) {
      const double number = pi * (m + 0.5);
      share += 2 / (number * number) * std::exp(-number * number * factor);
    }
    worst = std::max(worst, std::abs((pressures[row] - 1000 * kG * 0.25) / load - share));
  }
  fmt::print("pore pressure within {:.1f} % of the load\n", 100 * worst);
  EXPECT_LT(worst, 0.05);
}

TEST(WetSand, DampColumnStandsAndSlumpsWhenDryOrFlooded) {
  const std::string column = R"(
[material.sand]
density = 1600
young = 1e5
grain_size = 0.003
damp_cohesion = 1000
[[fill]]
material = "sand"
box = [[0, 0, 0], [0.1, 0.1, 0.16]]
saturation = 0.3
)";
  const auto toe = [&](const std::string& more, Arguments settings) {
    settings.emplace_back("domain.floor=stick");
    const Trial trial(tank(0.4, 0.02, 0.8, column + more));
    return std::ranges::max(dots_of(trial.complete(settings), 1), {}, &Dot::x).x;
  };
  EXPECT_LT(toe("", {}), 0.1);
  EXPECT_GT(toe("", {"fill.0.saturation=0"}), 0.2);
  EXPECT_GT(toe(level(0.24), {}), 0.16);
}

std::string raft(double density, double height) {
  return fmt::format(R"([[block]]
shape = "box"
size = [0.4, 0.1, 0.12]
density = {}
position = [0.4, 0.05, {}]
[output]
trajectories = 0.01
)",
                     density, height);
}

TEST_P(InBothModes, BlocksFloatAtTheArchimedesDraught) {
  constexpr double kCell = 0.025;
  for (const double density : {200, 500, 900}) {
    // It starts 15 mm too high.
    const double draught = 0.12 * density / 1000;
    const Trial trial(tank(0.8, kCell, 3, level(0.25) + raft(density, 0.325 - draught)));
    const Results results = trial.complete(mode({"run.step=0.01"}));
    double water = 0;
    for (const Dot& dot : dots_of(results, 0)) water += dot.mass / 1000;
    const double surface = (water / 0.1 + 0.4 * draught) / 0.8;
    const double found = surface + 0.06 - mean_since(results.trajectories(), "z", 1);
    fmt::print("{} kg/m3: draught {:+.2f} cells off\n", density, (found - draught) / kCell);
    EXPECT_NEAR(found, draught, kCell / 2);
    EXPECT_LT(std::abs(results.blocks().column("qy")[0]), 0.03) << "it has heeled";
  }
}

TEST(Water, LightBlockRisesFromTheBedAndHeavyOneStays) {
  const auto height = [](double density) {
    // It lets go slowly, since water must first be drawn under its flat base.
    const Trial trial(tank(0.8, 0.025, 5, level(0.3) + raft(density, 0.06)));
    return largest(trial.complete({"run.step=0.01"}).trajectories().column("z"));
  };
  EXPECT_GT(height(500), 0.25);
  EXPECT_LT(height(1500), 0.062);
}

TEST(Water, SunkenCubeSetsOffWithItsAddedMass) {
  // A long square prism carries 1.19 times its own volume of water along in potential flow.
  const Trial trial(tank(1, 0.0125, 0.04, level(1) + R"([[block]]
shape = "box"
size = [0.1, 0.1, 0.1]
density = 2000
position = [0.5, 0.05, 0.5])"));
  const double expected = -0.04 * kG * 1000 / (2000 + 1190);
  EXPECT_NEAR(trial.complete().blocks().column("vz")[0], expected, -0.06 * expected);
}

TEST_P(InBothModes, WaterDoesNotHoldBackABlockThatIsThrownOutOfIt) {
  // Were the water to stick, its added mass would take over half of the speed.
  const Trial trial(tank(1, 0.0125, 0.04, level(0.3) + R"([[block]]
shape = "box"
size = [0.1, 0.1, 0.1]
density = 300
position = [0.5, 0.05, 0.32]
velocity = [0, 0, 2])"));
  const double in_free_flight = 2 - 0.04 * kG;
  EXPECT_NEAR(trial.complete(mode()).blocks().column("vz")[0], in_free_flight,
              0.1 * in_free_flight);
}

TEST(Water, LakeOnSlopingTerrainStaysNearlyStill) {
  const Trial trial(tank(1, 0.025, 2, level(0.31) + probe("deep", "pressure", 0.5, 0.11) + R"(
[[terrain]]
profile = [[-0.1, 0.5], [0.45, 0.04], [0.6, 0.06], [1.1, 0.45]]
width = 1)"));
  const Results results = trial.complete();
  EXPECT_THAT(probes_of(results).column("deep"),
              testing::Each(testing::DoubleNear(1000 * kG * 0.2, 0.02 * 1000 * kG * 0.2)));
  const CsvTable history = results.history();
  const double speed =
      std::sqrt(2 * largest(history.column("kinetic")) / history.column("mass")[0]);
  fmt::print("{:.1f} mm/s RMS at most\n", 1e3 * speed);
  EXPECT_LT(speed, 0.01 * std::sqrt(kG * 0.27));
}

}  // namespace
}  // namespace scree::test

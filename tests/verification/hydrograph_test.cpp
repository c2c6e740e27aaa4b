// Inflows whose discharge follows a hydrograph.
#include "scree/tests/verification/starting_case.hpp"

namespace scree::test {
namespace {

// A V-shaped channel that falls by 0.2 towards 30 degrees north of east.
double gully(double x, double y) {
  const double along = 0.866 * x + 0.5 * y, across = 0.866 * y - 0.5 * x;
  return 10 - 0.2 * along + 0.6 * std::abs(across);
}

constexpr const char* kGullyCase = R"(
run.duration = 1.5
checkpoint.every = 10
terrain = [{ file = "gully.asc" }]
grid.cell = 1
material.debris = { density = 1590, young = 1e6, grain_size = 0.01 }
material.water = { model = "water", density = 1000 }
[[inflow]]
material = "debris"
box = [[-2, -3, 9], [0, 3, 12]]
velocity = [0.866, 0.5, -0.2]
hydrograph = [[0.2, 0], [1, 40], [2, 0]]
)";

void write_gully(const Trial& trial) {
  trial.folder().write("gully.asc", esri_grid(-10, -10, 1, 40, 35, gully));
}

TEST(Hydrograph, OfAMixtureBringsItsIntegralDownAChannelAskew) {
  const Trial trial(kGullyCase);
  write_gully(trial);
  // The outlet is under 18 m2, and a layer of points is 0.5 m thick.
  constexpr double kLayer = 0.5 * 7, kPacking = 1590.0 / 2650;
  for (const auto& [time, volume] : {std::pair(0.6, 4.0), {1.5, 31.0}, {2.2, 36.0}}) {
    const Results results =
        trial.complete({"inflow.0.saturation=1", fmt::format("run.duration={}", time)});
    const double bulk = mass_of_material(results, 0) / 1590;
    EXPECT_NEAR(bulk, volume, kLayer) << time;
    EXPECT_NEAR(mass_of_material(results, 1) / 1000, (1 - kPacking) * bulk, 1e-9);
  }
  const std::vector<double> places = trial.results().points("position");
  double along = 0, across = 0;
  for (std::size_t n = 0; n < places.size(); n += 3) {
    along += 0.866 * places[n] + 0.5 * places[n + 1];
    across += 0.866 * places[n + 1] - 0.5 * places[n];
    EXPECT_GT(places[n + 2], gully(places[n], places[n + 1]) - 0.1);
  }
  EXPECT_GT(along, 10 * std::abs(across));
}

TEST(Hydrograph, FromAFileKeepsEqualBitsAcrossARestart) {
  const Trial whole(kGullyCase), halves(kGullyCase);
  write_gully(whole), write_gully(halves);
  halves.folder().write("flow.csv", "Time (ms);Q (l/s)\r\n200;0\r\n1000;40000\r\n2000;0\r\n");
  halves.complete({"inflow.0.saturation=1", "inflow.0.hydrograph=flow.csv", "run.duration=1"}, 2);
  const Arguments restart{"--restart", "--set=inflow.0.saturation=1",
                          "--set=inflow.0.hydrograph=flow.csv"};
  const Outcome outcome = halves.run(restart, 2);
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_EQ(halves.results().points("position"),
            whole.complete({"inflow.0.saturation=1"}, 2).points("position"));
  halves.folder().write("flow.csv", "0,0\n1,30\n");
  EXPECT_THAT(halves.run(restart).err, testing::HasSubstr("inflow.0.hydrograph"));
}

// The water far above a drowned inlet rises only because the projection makes room for what enters.
TEST(Hydrograph, LiftsTheWaterAboveItAtItsDischarge) {
  const Trial trial(tank(0.4, 0.025, 0.2, level(0.5) + R"(
    [[terrain]]
    profile = [[-1, 0.06], [1, 0.06]]
    width = 1
    [[inflow]]
    material = "water"
    box = [[-0.05, 0, 0], [0.05, 0.1, 0.15]]
    velocity = [1, 0, 0]
    hydrograph = [[0, 0], [0.2, 0.004], [0.6, 0]])"));
  for (const auto& [time, discharge] : {std::pair(0.1, 0.002), {0.2, 0.004}, {0.4, 0.002}}) {
    const Results results = trial.complete({fmt::format("run.duration={}", time)});
    const std::vector<double> places = results.points("position"),
                              speeds = results.points("velocity");
    double sum = 0, count = 0;
    for (std::size_t n = 2; n < places.size(); n += 3) {
      if (places[n] > 0.3 && places[n] < 0.45) sum += speeds[n], ++count;
    }
    fmt::print("It rises at {:.3f} of the discharge\n", 0.4 * 0.1 * sum / count / discharge);
    EXPECT_NEAR(0.4 * 0.1 * sum / count, discharge, 0.05 * discharge) << time;
  }
}

TEST(Hydrograph, FaultsAreNamed) {
  const Trial trial(kGullyCase);
  write_gully(trial);
  for (const auto& [rows, cause] :
       std::vector<std::pair<std::string, const char*>>{{"[[0, 1]]", "two rows"},
                                                        {"[[1, 1], [0, 1]]", "back in time"},
                                                        {"[[0, 1], [1, -1]]", "0 or more"},
                                                        {"[[0, 0], [1, 0]]", "brings 0"},
                                                        {"[[0, 0], [1, 1e5]]", "Enlarge its box"},
                                                        {"[[0, 1, 2]]", "[time, discharge]"}})
    expect_check_to_refuse(trial, {"inflow.0.hydrograph=" + rows}, {"inflow.0.hydrograph", cause});
  for (const auto& [table, cause] : {std::pair("t,Q,speed\n0,0,1\n1,1,1\n", "speed"),
                                     {"t,depth (m)\n0,0\n1,1\n", "m3/s"},
                                     {"t,Q\n0,0\n1,much\n", "line 3"}}) {
    trial.folder().write("flow.csv", table);
    expect_check_to_refuse(trial, {"inflow.0.hydrograph=flow.csv"}, {"flow.csv", cause});
  }
  expect_check_to_refuse(trial, {"inflow.0.box=[[-2, -3, 1], [0, 3, 4]]"}, {"under the terrain"});
  expect_check_to_refuse(trial, {"inflow.0.material=water", "inflow.0.saturation=1"},
                         {"inflow.0.saturation"});
}

}  // namespace
}  // namespace scree::test

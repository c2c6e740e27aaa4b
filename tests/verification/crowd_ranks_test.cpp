// Crowds that are divided among ranks, stopped and restarted.
#include <gmock/gmock.h>

#include <numeric>

#include "scree/tests/support/program.hpp"

namespace scree::test {
namespace {

// Something of every kind of state: a mass that breaks, bonds, anchors, a blade, debris and a
// fence.
constexpr const char* kBusy = R"(
[run]
duration = 2.4
step = 0.005
[[terrain]]
profile = [[-10, 8], [0, 0], [30, 0]]
width = 30
[ground.default]
rolling = 0.05
friction = 0.4
friction_max = 0.6
drag = 0.05
[[block]]
shape = "box"
size = [1.5, 3, 1]
position = [-4, 0, 6]
velocity = [2, 0, -4]
fragments = 30
fracture = {breaks = 2e3, pieces = 4, smallest = 0.1, noise = 0.3, recovery = 5}
[[block]]
shape = "box"
size = [0.6, 2, 1]
position = [0.5, 0, 0.5]
fragments = 12
bond = {force = 5e3, torque = 1e3}
anchor = {force = 2e3}
[[block]]
shape = "box"
size = [1, 0.3, 1]
fixed = true
path = [[0.5, 2.5, -3, 0.5], [2, 2.5, 0, 0.5]]
[[debris]]
polygon = [[2, -2], [3, -2], [3, 2], [2, 2]]
count = 40
shape = "angular"
volume = 0.02
[[fence]]
name = "net"
line = [[4, -9], [4, 9]]
height = 2
capacity = 1e5
[[zone]]
name = "foot"
polygon = [[0, -9], [9, -9], [9, 9], [0, 9]]
[checkpoint]
every = 100
[output]
impacts = 1
)";

std::map<std::string, std::string> tables_of(const Results& results) {
  std::map<std::string, std::string> texts;
  for (const char* name :
       {"blocks.csv", "fractures.csv", "impacts.csv", "crossings.csv", "zone_volumes.csv",
        "final/deposit.json", "maps/change.tif", "maps/passages.tif"})
    texts[name] = read_text(results.folder() / name);
  return texts;
}

double mean_of(const std::vector<double>& values) {
  return std::reduce(values.begin(), values.end()) / static_cast<double>(values.size());
}

void go_on(const Trial& trial, const char* duration, int ranks) {
  const Outcome outcome = trial.run({"--restart", "--set", duration}, ranks);
  ASSERT_EQ(outcome.status, 0) << outcome.err;
}

TEST(CrowdOnRanks, RestartHasEqualBits) {
  const Trial trial(kBusy);
  for (const int ranks : {1, 3}) {
    const auto unbroken = tables_of(trial.complete({}, ranks));
    EXPECT_GT(CsvTable(trial.results().folder() / "fractures.csv").size(), 2);
    trial.complete({"run.duration=0.8"}, ranks);
    go_on(trial, "run.duration=1.6", ranks);
    go_on(trial, "run.duration=2.4", ranks);
    for (const auto& [name, text] : tables_of(trial.results()))
      EXPECT_TRUE(text == unbroken.at(name)) << name << " on " << ranks;
  }
}

TEST(CrowdOnRanks, ResultsDoNotDependOnWhatIsRecorded) {
  const Trial trial(kBusy);
  const auto quiet = tables_of(trial.complete({}, 2));
  EXPECT_TRUE(tables_of(trial.complete({"output.trajectories=0.005"}, 2)) == quiet);
}

TEST(CrowdOnRanks, RestartOnOtherRanksLosesNothing) {
  const Trial trial(kBusy);
  trial.complete({"run.duration=0.8"}, 2);
  go_on(trial, "run.duration=1.6", 5);
  go_on(trial, "run.duration=20", 1);
  const std::vector<double> mass = trial.results().history().column("mass");
  EXPECT_THAT(mass, testing::Each(testing::DoubleNear(mass[0], 1e-6 * mass[0])));
  EXPECT_EQ(trial.results().summary("blocks.moving"), 0);
}

TEST(CrowdOnRanks, EnsembleHasTheSameBytes) {
  const Trial trial(kBusy);
  const Arguments settings{"ensemble.runs=4", "run.duration=1.5"};
  const auto alone = tables_of(trial.complete(settings));
  EXPECT_TRUE(tables_of(trial.complete(settings, 3)) == alone);
}

constexpr const char* kSlide = R"(
[run]
duration = 8
step = 0.005
[ensemble]
runs = 8
[[terrain]]
profile = [[-10, 8.4], [0, 0], [30, 0]]
width = 40
[ground.default]
rolling = 0.05
[[block]]
shape = "angular"
volume = 0.015
position = [-7, -1.5, 6.5]
orientation = "random"
copies = [5, 7, 6]
spacing = [0.6, 0.6, 0.6]
[maps]
wanted = false
)";

TEST(CrowdOnRanks, DepositIsTheSameWithinSamplingError) {
  const Trial trial(kSlide);
  // For each run: the mean run-out, the mean distance from the axis, and the mean height.
  const auto moments = [&](const Results& results) {
    std::array<std::vector<double>, 3> all;
    const CsvTable blocks = results.blocks();
    for (int axis = 0; axis < 3; ++axis) {
      const std::vector<double> places = blocks.column(std::string(1, "xyz"[axis]));
      all[axis].resize(8);
      for (std::size_t row = 0; row < places.size(); ++row)
        all[axis].at(row / 210) += (axis == 1 ? std::abs(places[row]) : places[row]) / 210;
    }
    return all;
  };
  const auto one = moments(trial.complete({}, 2)),
             two = moments(trial.complete({"ensemble.ranks_per_run=2"}, 2));
  for (int axis = 0; axis < 3; ++axis) {
    double squares = 0;
    for (const auto* runs : {&one[axis], &two[axis]}) {
      for (const double value : *runs) squares += std::pow(value - mean_of(*runs), 2);
    }
    const double error = std::sqrt(squares / (8 * 7));
    printf("%c: %.3f m on one rank and %.3f m on two, +- %.3f\n", "xyz"[axis], mean_of(one[axis]),
           mean_of(two[axis]), error);
    EXPECT_NE(one[axis], two[axis]);
    EXPECT_NEAR(mean_of(two[axis]), mean_of(one[axis]), 3.5 * error);
  }
}

TEST(CrowdOnRanks, StackAcrossRanksStands) {
  const Trial trial(R"(
[run]
duration = 5
sleep = false
stop_at_rest = false
contacts = "crowd"
[[terrain]]
profile = [[-5, 0], [5, 0]]
width = 10
[[block]]
shape = "box"
size = [1, 1, 1]
position = [0, 0, 0.5]
copies = [1, 1, 10]
spacing = [0, 0, 1]
)");
  const CsvTable blocks = trial.complete({}, 3).blocks();
  EXPECT_NEAR(blocks.column("z")[9], 9.5, 0.01);
  EXPECT_LT(blocks.column("run_out")[9], 0.01);
}

// The cubes are far apart and so on different ranks, of which only one owns the slab.
TEST(CrowdOnRanks, BlocksReboundFromAFixedBlockOfAnotherRank) {
  const Trial trial(R"(
[run]
duration = 0.1
gravity = [0, 0, 0]
[[block]]
shape = "box"
size = [100, 4, 1]
position = [0, 0, 0]
fixed = true
restitution = 0.5
[[block]]
shape = "box"
size = [1, 1, 1]
position = [-45, 0, 1.2]
velocity = [0, 0, -4]
restitution = 0.5
copies = [4, 1, 1]
spacing = [30, 0, 0]
)");
  const std::vector<double> speeds = trial.complete({}, 3).blocks().column("vz");
  EXPECT_THAT(std::vector(speeds.begin() + 1, speeds.end()),
              testing::Each(testing::DoubleNear(2, 1e-6)));
}

TEST(Debris, SettlesBetweenStems) {
  const Trial trial(R"(
[run]
duration = 1
[[terrain]]
profile = [[-5, 0], [5, 0]]
width = 10
[ground.default]
rolling = 0.1
[[forest]]
polygon = [[-2, -2], [2, -2], [2, 2], [-2, 2]]
stems_per_hectare = 10000
diameter = 0.2
capacity = 1e5
[[debris]]
polygon = [[-2, -2], [2, -2], [2, 2], [-2, 2]]
count = 30
shape = "angular"
volume = 0.02
)");
  const std::vector<double> heights = trial.complete().blocks().column("z");
  EXPECT_EQ(heights.size(), 30);
  EXPECT_THAT(heights, testing::Each(testing::AllOf(testing::Gt(0), testing::Lt(1))));
}

TEST(CrowdOnRanks, FragmentsThatStrikeSandKeepTheTotalMomentum) {
  const Trial trial(R"(
[run]
duration = 0.25
gravity = [0, 0, 0]
[grid]
cell = 0.04
[material.sand]
model = "sand"
density = 1500
young = 1e5
[[fill]]
material = "sand"
box = [[0, -0.4, -0.2], [0.24, 0.4, 0.2]]
[[block]]
shape = "eota"
size = [0.12, 0.12, 0.12]
position = [-0.52, -0.3, -0.15]
velocity = [3, 0, 0]
copies = [4, 5, 3]
spacing = [0.14, 0.14, 0.14]
)");
  for (const int ranks : {1, 2}) {
    const Results results = trial.complete({}, ranks);
    const std::vector<double> momentum = results.history().column("px");
    EXPECT_THAT(momentum, testing::Each(testing::DoubleNear(momentum[0], 1e-9 * momentum[0])));
    EXPECT_LT(mean_of(results.blocks().column("vx")), 2.5);
  }
}

}  // namespace
}  // namespace scree::test

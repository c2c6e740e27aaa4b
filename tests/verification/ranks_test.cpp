// The number of ranks must show only as round-off.
#include <fmt/format.h>
#include <gtest/gtest.h>

#include <cmath>

#include "scree/tests/support/program.hpp"
#include "scree/tests/support/state.hpp"

namespace scree::test {
namespace {

void expect_agreement(const Trial& trial, const Arguments& settings,
                      std::initializer_list<int> rank_counts) {
  const Columns alone = state_of(trial.complete(settings, 1));
  for (const int ranks : rank_counts) {
    const Results results = trial.complete(settings, ranks);
    EXPECT_EQ(results.summary("ranks"), ranks);
    const double apart = difference(alone, state_of(results));
    fmt::print("{} ranks differ from one by {:.1e}\n", ranks, apart);
    EXPECT_LT(apart, 1e-10);
  }
}

// Every field of every point comes to differ, and each acts on the result: strain and opening
// through the stress, and the affine velocity through the short step's kept fraction.
TEST(Ranks, AgreeOnABlockThatStrikesSlidingSand) {
  const Trial trial(R"(
    run.duration = 0.08
    terrain = [{ profile = [[-1, 0.3], [3, -0.5]], width = 3, roughness = 0.02, roughness_length = 0.4 }]
    grid.cell = 0.04
    material.sand = { density = 1500, young = 1e6 }
    material.rubber = { model = "elastic", density = 1100, young = 6e5 }
    fill = [{ material = "sand", box = [[0, -0.3, -0.2], [0.8, 0.3, 0.25]], velocity = [3, 0.5, 0] },
            { material = "rubber", box = [[0.6, -0.1, 0.1], [0.8, 0.1, 0.25]] }]
    [[block]]
    shape = "eota"
    size = [0.25, 0.2, 0.2]
    position = [0.4, 0, 0.42]
    orientation = "random"
    velocity = [2, 0, -5]
    spin = [3, 9, 0])");
  expect_agreement(trial, {}, {2, 3});
  expect_agreement(trial, {"grid.step=2e-4"}, {3});
}

// The ranks' borders cut through the interface of the two bodies.
TEST(Ranks, AgreeOnBodiesThatSlideAndRestartToTheSameBits) {
  constexpr const char* kCase = R"(
    run.duration = 0.1
    checkpoint.every = 9
    domain.box = [[-1, -1, 0], [2, 1, 1]]
    grid.cell = 0.05
    material.rubber = { model = "elastic", density = 1100, young = 6e5 }
    block = [{ shape = "sphere", radius = 0.1, density = 500, position = [0.3, 0, 0.42] }]
    [[fill]]
    material = "rubber"
    box = [[0, -0.2, 0], [1.2, 0.2, 0.15]]
    [[fill]]
    material = "rubber"
    box = [[0.1, -0.15, 0.15], [0.8, 0.15, 0.31]]
    velocity = [2, 0.3, -0.2]
    friction = 0.2)";
  const Trial whole(kCase), halves(kCase);
  expect_agreement(whole, {}, {3});
  halves.complete({"run.duration=0.05"}, 3);
  const Outcome outcome = halves.run({"--restart"}, 3);
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_EQ(state_of(halves.results()), state_of(whole.results()));
}

// The body crosses twenty tiles, so the ranks' borders are redrawn through it again and again.
TEST(Ranks, DriftingBodyStaysUniformAndFreeOfStress) {
  const Trial trial(R"(
    run = { duration = 0.4, gravity = [0, 0, 0] }
    grid.cell = 0.05
    material.rubber = { model = "elastic", density = 1000 }
    fill = [{ material = "rubber", box = [[0, 0, 0], [0.4, 0.4, 0.4]], velocity = [-10, -9, -8] }])");
  const std::vector<double> start = trial.complete({"run.duration=1e-12"}).points("position");
  const Columns end = state_of(trial.complete({}, 4));
  ASSERT_EQ(end.at("position").size(), start.size());
  for (std::size_t i = 0; i < start.size(); ++i) {
    const double velocity = -10.0 + static_cast<double>(i % 3);
    ASSERT_NEAR(end.at("velocity")[i], velocity, 1e-11);
    ASSERT_NEAR(end.at("position")[i], start[i] + 0.4 * velocity, 1e-10);
    ASSERT_NEAR(end.at("pressure")[i / 3], 0, 1e-6);
  }
}

TEST(Ranks, StayBalancedUnderAFlowThatTravelsTenTimesItsLength) {
  const Trial trial(R"(
    run.duration = 1.25
    terrain = [{ profile = [[-1, 0.7], [12, -8.4]], width = 8, ground = "smooth" }]
    ground.smooth.friction = 0.2
    grid.cell = 0.025
    material.sand = { density = 1500, young = 1e5 }
    fill = [{ material = "sand", box = [[0, -0.25, -0.35], [0.5, 0.25, 0.15]], velocity = [2.5, 0, -1.75] }])");
  const Results results = trial.complete({}, 8);
  const std::vector<double> positions = results.points("position");
  double mean_x = 0;
  for (std::size_t i = 0; i < positions.size(); i += 3) mean_x += positions[i];
  mean_x /= results.summary("points.final");
  fmt::print("{} points went to x = {:.2f} m; the busiest rank had {:.3f} of the mean\n",
             results.summary("points.final"), mean_x, results.summary("points.imbalance"));
  EXPECT_GT(mean_x, 0.5 + 10 * 0.5);
  EXPECT_EQ(results.summary("points.exited"), 0);
  EXPECT_LT(results.summary("points.imbalance"), 1.15);
}

// A bar of sand with the same length for each rank, and an inner rank in both runs.
TEST(Ranks, TrafficOfOneDoesNotGrowWithTheirNumber) {
  const Trial trial(R"(
    run = { duration = 0.02, gravity = [0, 0, 0], stop_at_rest = false }
    grid.cell = 0.05
    material.sand = { density = 1500, young = 1e6 }
    fill = [{ material = "sand", box = [[0, 0, 0], [1, 1, 1]], velocity = [9, 0, 0] }])");
  const auto traffic = [&](int ranks) {
    const Results results =
        trial.complete({fmt::format("fill.0.box=[[0, 0, 0], [{}, 0.2, 0.2]]", 1.6 * ranks)}, ranks);
    return std::array{results.summary("traffic.messages"), results.summary("traffic.bytes"),
                      results.summary("traffic.collectives")};
  };
  const auto few = traffic(4), many = traffic(12);
  for (std::size_t kind = 0; kind < few.size(); ++kind) {
    EXPECT_GT(few[kind], 0);
    EXPECT_LT(many[kind], 1.5 * few[kind]);
  }
}

// Each rank has its own piece of a channel, with 40 blocks that sink through its water into its
// sand.
TEST(Ranks, NorDoesItWithBlocksAndWater) {
  const Trial trial(R"(
    run = { duration = 0.01, stop_at_rest = false }
    grid.cell = 0.05
    material.sand = { density = 1600, young = 1e6, porosity = 0.4 }
    material.water = { model = "water", density = 1000 }
    fill = [{ material = "sand", box = [[0, 0, 0], [1, 1, 1]] },
            { material = "water", box = [[0, 0, 0], [1, 1, 1]] }]
    [[block]]
    shape = "box"
    size = [0.11, 0.11, 0.11]
    position = [0.08, 0.1, 0.16]
    velocity = [0, 0, -1]
    spacing = [0.16, 0.2, 0.15])");
  const auto traffic = [&](int ranks) {
    const double length = 1.6 * ranks;
    const Results results =
        trial.complete({fmt::format("domain.box=[[0, 0, 0], [{}, 0.4, 1]]", length),
                        fmt::format("fill.0.box=[[0, 0, 0], [{}, 0.4, 0.1]]", length),
                        fmt::format("fill.1.box=[[0, 0, 0], [{}, 0.4, 0.3]]", length),
                        fmt::format("block.0.copies=[{}, 2, 2]", 10 * ranks)},
                       ranks);
    // No step reduces so much as one number for each block. The first divides the crowd.
    EXPECT_LT(results.summary("traffic.collective_bytes") / results.summary("traffic.steps"),
              2000 + 8 * 40 * ranks);
    return std::array{results.summary("traffic.messages"), results.summary("traffic.bytes"),
                      results.summary("traffic.collectives")};
  };
  const auto few = traffic(3), many = traffic(9);
  for (std::size_t kind = 0; kind < few.size(); ++kind) {
    EXPECT_GT(few[kind], 0);
    EXPECT_LT(many[kind], 1.5 * few[kind]) << kind;
  }
}

// One heap flies out through an open face, a second drifts slowly, and a third lies still.
TEST(Ranks, OnlyThoseWhosePointsHaveDriftedSort) {
  const Trial trial(R"(
    run = { duration = 0.1, gravity = [0, 0, 0], stop_at_rest = false }
    domain = { box = [[0, 0, 0], [6, 3, 1]], walls = "open" }
    grid.cell = 0.05
    material.sand = { density = 1500, young = 1e6 }
    fill = [{ material = "sand", box = [[0.5, 1.6, 0.2], [0.9, 2, 0.6]], velocity = [0, 10.4, 0] },
            { material = "sand", box = [[2.5, 1.6, 0.2], [2.9, 2, 0.6]], velocity = [0, 1, 0] },
            { material = "sand", box = [[4.5, 1.6, 0.2], [4.9, 2, 0.6]] }])");
  const Results alone = trial.complete({}, 1);
  const Columns state = state_of(alone);
  const double exited = alone.summary("points.exited");
  const Results shared = trial.complete({}, 3);
  EXPECT_GT(exited, 0);
  EXPECT_EQ(shared.summary("points.exited"), exited);
  EXPECT_LT(difference(state, state_of(shared)), 1e-10);
  EXPECT_GT(shared.summary("traffic.sorts"), 10);
  EXPECT_LT(shared.summary("traffic.sorting_ranks"), 2 * shared.summary("traffic.sorts"));
}

TEST(Ranks, EightPointsRunOnSevenRanks) {
  const Trial trial(R"(
    run.duration = 0.3
    domain.box = [[0, 0, 0], [1, 1, 1]]
    grid.cell = 0.1
    material.sand = { density = 1500, young = 1e6 }
    fill = [{ material = "sand", box = [[0.5, 0.5, 0.1], [0.6, 0.6, 0.2]] }]
    output.frames = 0.1)");
  expect_agreement(trial, {}, {7});
  EXPECT_EQ(trial.results().summary("points.final"), 8);

  const Columns unbroken = state_of(trial.results());
  trial.complete({"run.duration=0.1", "checkpoint.every=1"}, 7);
  ASSERT_EQ(trial.run({"--restart"}, 7).status, 0);
  EXPECT_EQ(difference(unbroken, state_of(trial.results())), 0);
}

TEST(Ranks, JetThroughAnOpenSideLeavesNothingButAClosedLedger) {
  const Trial trial(R"(
    run = { duration = 0.3, gravity = [0, 0, 0], stop_at_rest = false }
    domain = { box = [[0, 0, 0], [1, 0.4, 0.4]], walls = "open", floor = "slip" }
    grid.cell = 0.05
    material.sand = { density = 1500, young = 1e6 }
    fill = [{ material = "sand", box = [[0, 0.1, 0.1], [0.8, 0.3, 0.3]], velocity = [5, 0, 0] }]
    output.frames = 0.1)");
  const Results results = trial.complete({}, 3);
  const std::vector<double> mass = results.history().column("mass"),
                            exited = results.history().column("exited_mass");
  for (std::size_t row = 0; row < mass.size(); ++row)
    EXPECT_NEAR(mass[row] + exited[row], 48, 1e-10);
  EXPECT_EQ(results.summary("points.exited"), results.summary("points.initial"));
  EXPECT_TRUE(results.points("id").empty());
  EXPECT_TRUE(results.points("id", results.frames("points").back().file).empty());
}

TEST(Ranks, BlockStrikingFreeSandKeepsTotalMomentum) {
  const Trial trial(R"(
    run = { duration = 0.05, gravity = [0, 0, 0] }
    grid.cell = 0.04
    material.sand = { density = 1500, young = 1e6 }
    fill = [{ material = "sand", box = [[0, 0, 0], [0.4, 0.48, 0.48]] }]
    block = [{ shape = "eota", size = [0.24, 0.24, 0.24], position = [-0.2, 0.2, 0.27], velocity = [8, 1, -1] }]
    output.history = 0.001)");
  for (const char* density : {"block.0.density=2700", "block.0.density=30", "block.0.density=3"}) {
    const Results results = trial.complete({density}, 2);
    double drift = 0;
    for (const char* axis : {"px", "py", "pz"}) {
      const std::vector<double> momentum = results.history().column(axis);
      for (const double now : momentum) drift = std::max(drift, std::abs(now / momentum[0] - 1));
    }
    fmt::print("{}: momentum drifts by {:.1e}\n", density, drift);
    EXPECT_LT(drift, 1e-10);
    EXPECT_LT(results.blocks().column("vx")[0], 7);
  }
}

}  // namespace
}  // namespace scree::test

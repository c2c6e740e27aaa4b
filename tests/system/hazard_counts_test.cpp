// What is counted of a fall: blocks lost in gaps, a fence that wears out, angles and totals.
#include <cmath>
#include <numeric>

#include "scree/tests/system/small_case.hpp"

namespace scree::test {
namespace {

using testing::DoubleNear;
using testing::Each;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsNan;
using testing::Not;

CsvTable table(const Trial& trial, const char* name) {
  return CsvTable(trial.results().folder() / name);
}

// Slabs slide straight down a plane that falls along x, from evenly spread places.
constexpr const char* kSlide = R"(run.duration = 20
ensemble.runs = 40
terrain = [{ file = "slope.asc" }]
ground.default.friction = 0.4
source.top.points = [[3, 5], [3, 15], [3, 25], [3, 35]]
block = [{ shape = "box", size = [0.6, 0.6, 0.3], source = "top" }]
line = [{ name = "above", line = [[8, 0], [8, 40]] }, { name = "foot", line = [[50, 0], [50, 40]] }]
zone = [{ name = "road", polygon = [[50, 0], [55, 0], [55, 40], [50, 40]] }]
)";

void write_slope(const Trial& trial, const std::function<bool(double, double)>& is_missing) {
  std::string text =
      "ncols 60\nnrows 40\nxllcorner 0\nyllcorner 0\ncellsize 1\nNODATA_value -9999\n";
  for (int row = 0; row < 40; ++row) {
    for (int column = 0; column < 60; ++column) {
      const double x = column + 0.5, y = 39.5 - row;
      text += std::to_string(is_missing(x, y) ? -9999 : 100 - 0.5 * x) + " ";
    }
    text += "\n";
  }
  trial.folder().write("slope.asc", text);
}

class LostBlocks : public OnRanks {};
INSTANTIATE_TEST_SUITE_P(Ranks, LostBlocks, testing::Values(1, 2));

TEST_P(LostBlocks, InAHoleAreNotCountedAsNotArriving) {
  const Trial trial(kSlide);
  write_slope(trial, [](double x, double y) { return x > 10 && x < 22 && y > 11 && y < 19; });
  const Outcome outcome = trial.run({}, ranks());
  EXPECT_THAT(outcome.err, HasSubstr("10 of 40 blocks were lost in gaps"));
  EXPECT_EQ(trial.results().summary("blocks.lost"), 10);
  const CsvTable lines = table(trial, "lines.csv"), zones = table(trial, "zones.csv");
  EXPECT_THAT(lines.column("reached"), ElementsAre(40, 30));
  EXPECT_THAT(lines.column("lost"), ElementsAre(0, 10));
  EXPECT_THAT(lines.column("reached_share"), Each(1));
  EXPECT_THAT(lines.column("reached_high"), Each(1));
  EXPECT_LT(lines.column("reached_low")[1], 0.75);
  EXPECT_THAT(zones.column("lost"), ElementsAre(10));
  EXPECT_THAT(zones.column("arrived_share"), ElementsAre(1));

  // The count outlasts a restart on the other number of ranks.
  EXPECT_EQ(trial.run({"--restart", "--set=ensemble.runs=80"}, 3 - ranks()).status, 0);
  EXPECT_THAT(table(trial, "lines.csv").column("lost"), ElementsAre(0, 20));
  EXPECT_EQ(trial.scree({"report", "out"}).status, 0);
  EXPECT_THAT(read_text(trial.results().folder() / "report.html"),
              HasSubstr("20 blocks lost in gaps"));
}

TEST(LostBlock, InASlotAcrossTheSlopeLeavesTheShareUnknown) {
  const Trial trial(kSlide);
  write_slope(trial, [](double x, double) { return x > 10 && x < 20; });
  EXPECT_EQ(trial.complete().summary("blocks.lost"), 40);
  const CsvTable lines = table(trial, "lines.csv");
  EXPECT_THAT(lines.texts("reached_share"), ElementsAre("1", "nan"));
  EXPECT_EQ(lines.column("reached_high")[1], 1);
  EXPECT_EQ(trial.scree({"report", "out"}).status, 0);
}

TEST(LostBlock, IsOneThatLandsOnAFloorOrALowerPieceUnderTheRaster) {
  const Trial trial(kSlide);
  write_slope(trial, [](double x, double y) { return x > 10 && x < 22 && y > 11 && y < 19; });
  for (const char* setting :
       {"domain.box=[[0, 0, 60], [60, 40, 110]]",
        "terrain=[{file='slope.asc'}, {profile=[[0, 60], [61, 60]], width=90}]"}) {
    EXPECT_EQ(trial.complete({setting}).summary("blocks.lost"), 10) << setting;
    EXPECT_THAT(table(trial, "lines.csv").column("lost"), ElementsAre(0, 10)) << setting;
  }
}

TEST(LostBlock, IsOneThatIsWedgedUnderAPatchOfGround) {
  const Trial trial(kSlide);
  write_slope(trial, [](double, double) { return false; });
  EXPECT_EQ(
      trial.complete({"terrain=[{file='slope.asc'}, {profile=[[20, 91], [40, 79.5]], width=90}]"})
          .summary("blocks.lost"),
      40);
}

TEST(LostBlock, BetweenTwoMeshesIsCountedAloneAndInACrowd) {
  const Trial trial(R"(run.duration = 20
terrain = [{ profile = [[0, 10], [10, 5]], width = 20 }, { profile = [[19, 4], [60, 0]], width = 20 }]
ground.default.friction = 0.4
block = [{ shape = "box", size = [0.6, 0.6, 0.3], position = [5, 0, 7.9] }]
)");
  for (const char* method : {"run.contacts=exact", "run.contacts=crowd"})
    EXPECT_EQ(trial.complete({method}).summary("blocks.lost"), 1) << method;
}

TEST(LostBlock, IsNotOneThatLeavesOverARaggedEdge) {
  const Trial trial(kSlide);
  write_slope(trial, [](double x, double y) { return x > 40 + 0.3 * y + 2 * std::sin(y / 2); });
  const Results results = trial.complete();
  EXPECT_EQ(results.summary("blocks.exited"), 40);
  EXPECT_EQ(results.summary("blocks.lost"), 0);
}

// The net covers every fragment, since one that it does not would wear it without being slowed.
constexpr const char* kShower = R"(run.duration = 4
terrain = [{ profile = [[-30, 30], [-24, 18], [0, 0], [60, 0]], width = 80 }]
ground.default.preset = "firm-soil"
block = [{ shape = "box", size = [4, 4, 4], position = [-10, 0, 12], fragments = 60 }]
fence = [{ name = "toe", line = [[-1, -40], [-1, 40]], height = 9, capacity = 900e3 }]
)";

class WornFence : public OnRanks {};
INSTANTIATE_TEST_SUITE_P(Ranks, WornFence, testing::Values(1, 2));

TEST_P(WornFence, AbsorbsItsCapacityFromAllFragmentsTogetherAlsoOverARestartOnOtherRanks) {
  const Trial trial(kShower), stopped(kShower);
  trial.complete({}, ranks());
  const auto absorbed = [](const Trial& done) {
    const std::vector<double> each = table(done, "crossings.csv").column("absorbed");
    return std::reduce(each.begin(), each.end());
  };
  EXPECT_NEAR(absorbed(trial), 900e3, 1e-3);
  EXPECT_GT(table(trial, "lines.csv").column("held")[0], 0);
  EXPECT_GT(table(trial, "lines.csv").column("broke")[0], 0);

  // Just after it has held the first.
  const double time = std::ceil(table(trial, "crossings.csv").column("time")[0] * 50) / 50;
  stopped.complete({"run.duration=" + std::to_string(time), "checkpoint.every=9"}, ranks());
  EXPECT_GT(absorbed(stopped), 0);
  EXPECT_EQ(stopped.run({"--restart"}, 3 - ranks()).status, 0);
  EXPECT_NEAR(absorbed(stopped), 900e3, 1e-3);
}

TEST(LowFence, DoesNotHoldATallBlock) {
  const Trial trial(R"(run.duration = 3
terrain = [{ profile = [[-20, 0], [60, 0]], width = 40 }]
block = [{ shape = "equant", volume = 8, position = [-1.5, 0, 1.3], velocity = [15, 0, 0], spin = [0, 12, 0] }]
fence = [{ name = "net", line = [[0, -15], [0, 15]], height = 1.4, capacity = 5e6 }]
)");
  EXPECT_GT(trial.complete().blocks().column("x")[0], 10);
  EXPECT_THAT(table(trial, "lines.csv").column("over"), ElementsAre(1));
  EXPECT_EQ(trial.complete({"fence.0.height=4"}).blocks().column("fence")[0], 0);
}

// A cliff stands on a talus, whose apex is at x = 0 and z = 20.
constexpr const char* kCliff = R"(run.duration = 60
terrain = [{ profile = [[-40, 61], [-10, 60], [0, 20], [30, 0], [200, 0]], width = 400 }]
ground.default = { preset = "firm-soil" }
block = [{ shape = "equant", volume = 0.2, position = [-9, 0, 62], velocity = [4, 0, 0] }]
maps.cell = 10
)";

TEST(ShadowAngle, LooksFromTheApexOfTheTalusWhereverTheBlockFirstStrikes) {
  const Trial trial(kCliff);
  // It strikes the talus, the plain beyond it, and the plateau before the cliff.
  for (const Arguments& settings :
       {Arguments{}, Arguments{"block.0.velocity=[13, 0, 0]"},
        Arguments{"block.0.position=[-12, 0, 60.6]", "block.0.velocity=[9, 0, -1]"}}) {
    const CsvTable blocks = trial.complete(settings).blocks();
    const double x = blocks.column("x")[0], y = blocks.column("y")[0];
    const double way = std::hypot(x, y * x / (x - blocks.column("x0")[0]));
    const double angle = std::atan((20 - blocks.column("z")[0]) / way) * 45 / std::atan(1);
    EXPECT_NEAR(blocks.column("shadow_angle")[0], angle, 0.01);
    EXPECT_NEAR(table(trial, "angles.csv").column("least")[1], angle, 0.01);
  }
}

TEST(ShadowAngle, IsNotGivenWithoutATalusOrAStop) {
  const Trial trial(kCliff);
  for (const char* setting :
       {"terrain.0.profile=[[-10, 60], [-9.9, 0], [200, 0]]",
        "terrain.0.profile=[[-10, 60], [0, 20], [15, 10]]", "run.duration=4"}) {
    EXPECT_THAT(trial.complete({setting}).blocks().texts("shadow_angle"), ElementsAre("nan"));
    EXPECT_THAT(table(trial, "angles.csv").column("least")[1], IsNan());
  }
}

TEST(Tables, HaveNoSignedNanWhereNoBlockCounts) {
  const Trial trial(R"(run.duration = 0.2
terrain = [{ profile = [[-9, 0], [9, 0]], width = 18 }]
block = [{ shape = "box", size = [1, 1, 1], position = [0, 0, 0.5], fixed = true }]
debris = [{ polygon = [[2, 2], [4, 2], [4, 4]], count = 2, shape = "box", volume = 0.01 }]
line = [{ name = "a", line = [[5, -9], [5, 9]] }]
zone = [{ name = "a", polygon = [[5, -9], [9, -9], [9, 9]] }]
)");
  ASSERT_EQ(trial.complete().summary("blocks.released"), 0);
  for (const auto& [name, text] : contents(trial.results().folder()))
    EXPECT_THAT(name.ends_with(".csv") ? text : "", Not(HasSubstr("-nan"))) << name;
}

TEST(History, LeavesOutFixedAndDrivenBlocks) {
  const Trial trial(R"(run = { duration = 0.5, gravity = [0, 0, 0] }
block = [
  { shape = "box", size = [1, 1, 1], position = [0, 0, 0], velocity = [2, 0, 0] },
  { shape = "box", size = [2, 2, 2], position = [0, 9, 0], fixed = true },
  { shape = "box", size = [2, 2, 2], fixed = true, path = [[0, 0, -9, 0], [1, 0, -9, 5]] },
]
)");
  const CsvTable history = trial.complete().history();
  EXPECT_THAT(history.column("mass"), Each(DoubleNear(2700, 1e-9)));
  EXPECT_THAT(history.column("px"), Each(DoubleNear(5400, 1e-9)));
  EXPECT_THAT(history.column("pz"), Each(0));
  EXPECT_THAT(history.column("kinetic"), Each(DoubleNear(5400, 1e-9)));
}

}  // namespace
}  // namespace scree::test

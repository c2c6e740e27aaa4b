// The presets and the natural rocks, on whole slopes.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>

#include "scree/tests/support/program.hpp"

namespace scree::test {
namespace {

using testing::HasSubstr;

constexpr const char* kCliffOverTalus = R"(
  run.duration = 120
  ensemble.runs = 100
  maps.wanted = false
  [[terrain]]
  profile = [[-15, 150], [0, 110], [80, 54], [140, 22], [190, 6], [240, 0], [600, 0]]
  width = 600
  [[block]]
  shape = "natural"
  volume = 1
  position = [-9, 0, 150]
  orientation = "random")";

double percentile(const Results& results, double share) {
  std::vector<double> run_outs = results.blocks().column("run_out");
  std::ranges::sort(run_outs);
  return run_outs.at(static_cast<std::size_t>(share * static_cast<double>(run_outs.size())));
}

TEST(Talus, SortsBlocksByTheirSize) {
  const Trial trial(kCliffOverTalus);
  for (const std::string shape : {"natural", "mixed"}) {
    std::vector<double> medians;
    for (const std::string volume : {"0.01", "1", "30"}) {
      medians.push_back(
          percentile(trial.complete({"ground.default.preset=talus", "run.step=0.01",
                                     "block.0.shape=" + shape, "block.0.volume=" + volume}),
                     0.5));
      fmt::print("{} blocks of {} m3 run {:.0f} m\n", shape, volume, medians.back());
    }
    EXPECT_TRUE(std::ranges::is_sorted(medians));
    EXPECT_GT(medians.back(), 1.2 * medians.front());
  }
}

TEST(Meadow, StopsBevelledBlocksOnTenDegrees) {
  const Trial trial(kCliffOverTalus);
  const Results results =
      trial.complete({"ground.default.preset=meadow", "block.0.shape=equant",
                      "terrain.0.profile=[[-30, 30], [-24, 18], [0, 0], [1000, -176]]",
                      "block.0.position=[-28, 0, 29]"});
  EXPECT_GE(results.summary("blocks.stopped"), 99);
}

TEST(DrawnGrounds, WidenTheSpreadOfAnEnsemble) {
  const Trial trial(kCliffOverTalus);
  const auto width = [&](const std::string& draws) {
    const Results results =
        trial.complete({"ground.default={preset = 'firm-soil', roughness_slope = 0}",
                        "block.0.shape=equant", "run.step=0.01", "ensemble.draw_grounds=" + draws});
    return percentile(results, 0.9) - percentile(results, 0.1);
  };
  EXPECT_GT(width("true"), 1.3 * width("false"));
}

TEST(Ground, OfWhichNothingIsSaidIsFirmSoilAndSoIsAnEmbankment) {
  const Trial trial(std::string(kCliffOverTalus) + R"(
    [[terrain]]
    line = [[300, -50], [300, 50]]
    height = 4
    width = 2)");
  const auto grounds = [&](const Arguments& settings) {
    Arguments arguments{"check", "case.toml"};
    for (const std::string& setting : settings) arguments.push_back("--set=" + setting);
    return trial.scree(arguments).out;
  };
  EXPECT_THAT(grounds({}), HasSubstr(R"("default": preset "firm-soil")"));
  EXPECT_THAT(grounds({"ground.default.friction=0.5"}),
              testing::AllOf(HasSubstr(R"("default": preset "none", friction 0.5, strength 0 Pa)"),
                             HasSubstr(R"("embankment": preset "firm-soil")")));
  EXPECT_THAT(grounds({"ground.default={preset = 'talus', scar_strength = 15e6}"}),
              HasSubstr("stone_size 0 m, roughness_slope 0,"));
}

// Those were the grounds of a case that named none, before it got firm soil.
TEST(Ground, StaysRigidThroughTheRestartOfARunThatBeganSo) {
  const Trial trial(R"(
    run.duration = 4
    checkpoint.every = 1
    terrain = [{profile = [[-20, 0], [40, 0]], width = 40}, {line = [[20, -9], [20, 9]], height = 3, width = 1}]
    block = [{shape = "eota", volume = 1, position = [0, 0, 2], velocity = [14, 0, 0]}])");
  Arguments rigid{"ground.default.preset=none", "terrain.1.ground=default"};
  const std::string unbroken = read_text(trial.complete(rigid).folder() / "blocks.csv");
  rigid.emplace_back("run.duration=1");
  trial.complete(rigid);
  EXPECT_THAT(trial.run({"--restart", "--set=ensemble.draw_grounds=true"}).err,
              HasSubstr("draw_grounds is true, but was false"));
  for (const char* duration : {"--set=run.duration=2", "--set=run.duration=4"}) {
    const Outcome outcome = trial.run({"--restart", duration});
    ASSERT_EQ(outcome.status, 0) << outcome.err;
  }
  EXPECT_EQ(read_text(trial.results().folder() / "blocks.csv"), unbroken);
  EXPECT_NE(read_text(trial.complete().folder() / "blocks.csv"), unbroken);
}

TEST(Ground, RefusesSlipsOfUnitAndTwoLawsForOneSoil) {
  const Trial trial(kCliffOverTalus);
  for (const auto& [keys, cause] : {std::pair{"strength = 400", "Give it in Pa"},
                                    {"strength = 4e5, young = 20", "Give it in Pa"},
                                    {"stone_size = 20", "Give it in m"},
                                    {"strength = 4e5, scar_strength = 15e6", "two laws"}}) {
    const Outcome outcome = trial.run({fmt::format("--set=ground.default={{{}}}", keys)});
    EXPECT_EQ(outcome.status, 2);
    EXPECT_THAT(outcome.err, HasSubstr(cause));
  }
}

constexpr const char* kSlideOnMeadow = R"(
  run = {duration = 30, contacts = "crowd"}
  terrain = [{profile = [[-20, 15], [0, 0], [60, 0]], width = 60}]
  ground.default.preset = "meadow"
  output.impacts = 1
  checkpoint.every = 2
  [[block]]
  shape = "natural"
  volume = 0.3
  orientation = "random"
  position = [-16, -2, 14]
  copies = [3, 4, 3]
  spacing = [1.6, 1.6, 1.6])";

TEST(Scars, GoOnFromACheckpointInACrowdOnTwoRanks) {
  const Trial trial(kSlideOnMeadow);
  const auto tables = [&] {
    return read_text(trial.results().folder() / "blocks.csv") +
           read_text(trial.results().folder() / "scars.csv");
  };
  EXPECT_EQ(trial.complete({}, 2).summary("blocks.stopped"), 36);
  EXPECT_GT(CsvTable(trial.results().folder() / "scars.csv").size(), 100);
  const std::string unbroken = tables();
  trial.complete({"run.duration=2"}, 2);
  ASSERT_EQ(trial.run({"--restart"}, 2).status, 0);
  EXPECT_EQ(tables(), unbroken);
}

TEST(Scars, HoldDebrisAsItSettled) {
  const Trial trial(std::string(kSlideOnMeadow) + R"(
    [[debris]]
    shape = "natural"
    volume = 0.2
    count = 40
    polygon = [[-12, 15], [-2, 15], [-2, 25], [-12, 25]])");
  const auto farthest = [&](const std::string& profile) {
    const Results results =
        trial.complete({"block.0.copies=[1, 1, 1]", "block.0.position=[30, -20, 1]",
                        "terrain.0.profile=" + profile});
    EXPECT_EQ(results.summary("blocks.released"), 1);
    const std::vector<double> ways = results.blocks().column("run_out");
    return *std::max_element(ways.begin() + 1, ways.end());
  };
  EXPECT_LT(farthest("[[-20, 4], [60, -12]]"), 0.02);
  // They slide into the corner, where a scar in both surfaces is only roughly found again.
  EXPECT_LT(farthest("[[-20, 15], [0, 0], [60, 0]]"), 0.3);
}

}  // namespace
}  // namespace scree::test

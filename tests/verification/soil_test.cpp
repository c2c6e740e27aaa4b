// Layers that wake, and settle again.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <cmath>

#include "scree/tests/support/validation.hpp"

namespace scree::test {
namespace {

using testing::AllOf;
using testing::DoubleNear;
using testing::HasSubstr;
using testing::Pointwise;

// A slope of about 20 degrees, which is at a height of 0 where x is.
constexpr const char* kSlope = R"(run.duration = 4
  terrain = [{ profile = [[-11, 4], [11, -4]], width = 16 }]
  land.cell = 0.5
  layer = [{ material = "sand", thickness = 1, buried = true, wakes = "loam" }]
  grid.cell = 0.25
  material.loam = { model = "soil", density = 1500, young = 4e6, cohesion = 6e3, yield_pressure = 5e4 }
  block = [{ shape = "box", size = [1, 1, 1], position = [0, 0, 1.5], velocity = [0, 0, -6] }]
  output = { history = 0.05, trajectories = 0.01 }
)";

std::vector<double> soil(const Results& results, const std::string& name) {
  return results.dataset("final/soil.hdf", "VTKHDF/PointData/" + name);
}

double drift_of_mass(const Results& results) {
  const std::vector<double> masses = results.history().column("mass");
  return std::ranges::max(masses) - std::ranges::min(masses);
}

TEST(Waking, LeavesACraterWithARimAndHoldsTheBlockInIt) {
  const Trial trial(kSlope);
  const Results results = trial.complete(
      {"run.stop_at_rest=false", "run.duration=6", "layer.0.thickness=1.5",
       "material.loam.cohesion=4e3",
       R"(block=[{ shape = "sphere", radius = 0.5, density = 5000, position = [0, 0, 1], velocity = [-3, 0, -11] }])"});
  EXPECT_EQ(results.summary("blocks.stopped"), 1);
  EXPECT_EQ(results.summary("points.final"), 0);
  EXPECT_EQ(results.summary("points.woken"), results.summary("points.settled"));
  const std::vector<double> heights = results.trajectories().column("height");
  EXPECT_LT(heights.back(), 0);
  EXPECT_NEAR(heights.back(), heights[heights.size() - 200], 1e-9);
  EXPECT_LT(std::ranges::min(soil(results, "change")), -0.4);
  EXPECT_GT(std::ranges::max(soil(results, "change")), 0.03);
  EXPECT_GT(std::ranges::max(soil(results, "compaction")), 0.02);
}

// A punch leaves a print, which settles. A light box then falls into it, or beside it.
TEST(Waking, ALaterBlockMeetsTheChangedGround) {
  const Trial trial(kSlope);
  const auto height_of_box = [&](double y) {
    const std::string blocks = fmt::format(R"(block=[
      {{ shape = "box", size = [2, 2, 1], friction = 0, fixed = true, path = [[0, 0, 0, 0.6], [0.3, 0, 0, 0.1], [0.7, 0, 0, 1.5], [0.9, -8, 0, 4]] }},
      {{ shape = "box", size = [0.8, 0.8, 0.6], density = 50, position = [0, {}, 15] }}])",
                                           y);
    return trial
        .complete({"terrain.0.profile=[[-11, 0], [11, 0]]", "material.loam.cohesion=2e4", blocks})
        .blocks()
        .column("z")[1];
  };
  const double beside = height_of_box(5);
  const std::vector<double> changes = soil(trial.results(), "change"),
                            places = trial.results().dataset("final/soil.hdf", "VTKHDF/Points");
  // The mean of the punch's print, under where the box will land.
  double print = 0, count = 0;
  for (std::size_t n = 0; n < changes.size(); ++n) {
    if (std::abs(places[3 * n]) < 0.4 && std::abs(places[3 * n + 1]) < 0.4)
      print += changes[n], ++count;
  }
  print /= count;
  fmt::print("The print is {:.3f} m deep\n", -print);
  EXPECT_LT(print, -0.2);
  EXPECT_NEAR(height_of_box(0) - beside, print, 0.125);
}

TEST(Waking, KeepsMassThroughAHundredCycles) {
  constexpr int kCycles = 100;
  std::string path;
  for (int n = 0; n < kCycles; ++n) {
    const double y = 0.3 * std::sin(n), depth = 0.002 * n;
    path += fmt::format("[{}, 0, {}, 3], [{}, 0, {}, {}], [{}, 0, {}, 3], ", 3 * n, y, 3 * n + 0.15,
                        y, 0.3 - depth, 3 * n + 0.3, y);
  }
  const Trial trial(kSlope);
  const Results results = trial.complete(
      {"run.duration=300", "run.step=0.01", "material.loam.young=1e6", "material.loam.cohesion=2e4",
       "grid.points_per_edge=1", "output={history = 0.5}",
       fmt::format(R"(block=[{{ shape = "sphere", radius = 0.4, fixed = true, path = [{}] }}])",
                   path)});
  // The ledger counts the layer from its start, so this is the mass in the points.
  const double woken = results.summary("points.woken") / kCycles * 1500 * std::pow(0.25, 3);
  fmt::print("{:.0f} kg wake in a cycle, and the mass drifts by {:.2g} kg\n", woken,
             drift_of_mass(results));
  EXPECT_GT(woken, 2e4);
  EXPECT_LT(drift_of_mass(results), 1e-12 * woken);
  EXPECT_EQ(results.summary("points.final"), 0);
  EXPECT_LT(std::ranges::min(soil(results, "change")), -0.1);
}

// A ball hovers over a slope of 35 degrees, and keeps the soil awake.
TEST(Waking, APatchThatNothingStrikesDoesNotMove) {
  const Trial trial(kSlope);
  const auto places_after = [&](const char* duration) {
    return trial
        .complete(
            {"terrain.0.profile=[[-10, 7], [10, -7]]", duration,
             R"(block=[{ shape = "sphere", radius = 0.5, fixed = true, path = [[0, 0, 0, 1.1], [9, 0, 0.01, 1.1]] }])"})
        .points("position");
  };
  const std::vector<double> first = places_after("run.duration=0.002"),
                            last = places_after("run.duration=3");
  EXPECT_GT(trial.results().summary("point_steps"), 2e6);
  ASSERT_EQ(first.size(), last.size());
  double farthest = 0, mean = 0;
  for (std::size_t n = 0; n < first.size(); ++n) {
    const double moved = std::abs(last[n] - first[n]);
    farthest = std::max(farthest, moved);
    mean += moved / static_cast<double>(first.size());
  }
  fmt::print("Points move by {:.2g} m along an axis, and by {:.2g} m at most\n", mean, farthest);
  EXPECT_LT(mean, 0.00025);  // a thousandth of a cell
  // Single points creep at the patch's edge, where they bear hardly any stress.
  EXPECT_LT(farthest, 0.005);
}

TEST(Waking, CostsNoMoreOnALargerSlope) {
  const Trial trial(kSlope);
  const double small = trial.complete({"run.duration=1"}).summary("point_steps");
  const double large = trial
                           .complete({"run.duration=1", "terrain.0.profile=[[-55, 20], [55, -20]]",
                                      "terrain.0.width=160"})
                           .summary("point_steps");
  EXPECT_NEAR(large / small, 1, 0.1);
}

TEST(Waking, AgreesOnThreeRanksAndGoesOnFromACheckpoint) {
  const Trial trial(kSlope);
  const Arguments bounding{
      R"(block=[{ shape = "sphere", radius = 0.5, density = 900, position = [-8, 0, 4], velocity = [14, 1, -9] }])",
      "run.duration=1.2", "output.frames=0.4", "checkpoint.every=0.4"};
  const Results results = trial.complete(bounding);
  const std::vector<double> alone = soil(results, "change"), x = results.blocks().column("x");
  EXPECT_GT(results.summary("points.settled"), 0);
  EXPECT_EQ(results.frames("soil").size(), 4);

  trial.complete(bounding, 3);
  const std::vector<double> divided = soil(results, "change");
  const std::string blocks = read_text(results.folder() / "blocks.csv");
  EXPECT_THAT(divided, Pointwise(DoubleNear(1e-6), alone));
  EXPECT_THAT(results.blocks().column("x"), Pointwise(DoubleNear(1e-6), x));

  Arguments first = bounding, rest{"--restart"};
  first.emplace_back("run.duration=0.8");
  trial.complete(first, 3);
  for (const std::string& setting : bounding) rest.push_back("--set=" + setting);
  ASSERT_EQ(trial.run(rest, 3).status, 0);
  EXPECT_EQ(soil(results, "change"), divided);
  EXPECT_EQ(read_text(results.folder() / "blocks.csv"), blocks);
}

TEST(Waking, BearsAFlowOfSand) {
  const Trial trial(kSlope);
  const Results results = trial.complete(
      {"block=[]", "run.duration=1.5",
       "material.sand={density = 1500, young = 1e6, friction_angle = 15}",
       R"(fill=[{ material = "sand", box = [[-6, -0.5, 2.5], [-5, 0.5, 3.5]], velocity = [4, 0, -1] }])"});
  const std::vector<double> places = results.points("position"), ids = results.points("id");
  int grains = 0;
  for (std::size_t n = 0; n < ids.size(); ++n) {
    if (ids[n] < 0) continue;
    ++grains;
    EXPECT_GT(places[3 * n + 2] + places[3 * n] * 4 / 11, -0.1);
  }
  EXPECT_EQ(grains, 512);
  EXPECT_LT(drift_of_mass(results), 1e-7);
}

TEST(Waking, BearsAPond) {
  const Trial trial(kSlope);
  const Results results =
      trial.complete({"block=[]", "run.duration=0.5", "terrain.0.profile=[[-3, 0], [3, 0]]",
                      "domain.box=[[-1, -0.5, -2], [1, 0.5, 3]]", "material.loam.grain_size=1e-5",
                      R"(material.water={ model = "water", density = 1000 })",
                      R"(fill=[{ material = "water", level = 1 }])",
                      R"(probe=[{ name = "level", quantity = "surface", position = [0, 0, 0] }])"});
  EXPECT_NEAR(CsvTable(results.folder() / "probes.csv").column("level").back(), 1, 0.01);
}

// With two drops of one run, on coarse cells.
TEST(Waking, GivesTheFastLawThroughAStudy) {
  const Trial trial(kSlope);
  trial.folder().write("drops.toml", R"(case = "case.toml"
    set = ["run.duration=0.3", "terrain.0.profile=[[-11, 0], [11, 0]]", "block.0.position=[0, 0, 0.6]"]
    method = "grid"
    results = ["vx.mean", "vz.mean", "spin.mean"]
    vary = [{ key = "block.0.velocity", values = [[8, 0, -4], [4, 0, -8]] }])");
  const Outcome outcome = run_command({source_folder() / "scripts/fit-ground", "drops.toml", "-o",
                                       "out", "-n", "1", "--set", "material.loam.cohesion=7e3"},
                                      trial.folder().path(), 550);
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_THAT(outcome.out, HasSubstr("[ground.fitted]\nfriction = "));
  const std::filesystem::path out = trial.results().folder();
  ASSERT_EQ(trial
                .scree({"run", "out/fit/fitted.toml", "-o", "out/fast", "-n", "1",
                        "--set=block.0.velocity=[8, 0, -4]"})
                .status,
            0);
  EXPECT_NEAR(Results(out / "fast").blocks().column("vx")[0],
              CsvTable(out / "drops/samples.csv").column("vx.mean")[0], 1.5);
}

TEST(Waking, MeasuresAFlightFromTheTopOfTheLayer) {
  const Trial trial(kSlope);
  const Results results = trial.complete({"run.duration=0.2", "block.0.position=[-1, 0, 3.05]",
                                          "block.0.velocity=[10, 0, 0]",
                                          R"(line=[{ name = "here", line = [[0, -5], [0, 5]] }])"});
  const CsvTable crossings(results.folder() / "crossings.csv");
  EXPECT_NEAR(crossings.column("height").at(0), 3, 0.03);
  EXPECT_NEAR(crossings.column("normal_height").at(0), 3 * 11 / std::hypot(11, 4), 0.03);
}

TEST(Waking, FallsBackToTheFastLawAndSaysWhy) {
  const Trial trial(kSlope);
  const Outcome thin = trial.run({"--set=layer.0.thickness=0.5"});
  EXPECT_EQ(thin.status, 0);
  EXPECT_THAT(thin.err, AllOf(HasSubstr("layer.0.wakes"),
                              HasSubstr("100 % of the layer is thinner than 0.75 m"),
                              HasSubstr("falls back to the fast ground law")));
  const std::string blocks = read_text(trial.results().folder() / "blocks.csv");
  const Results plain =
      trial.complete({R"(layer=[{ material = "sand", thickness = 0.5, buried = true }])"});
  EXPECT_EQ(read_text(plain.folder() / "blocks.csv"), blocks);

  const auto checked = [&](const std::string& setting) {
    return trial.scree({"check", "case.toml", "--set", setting}).err;
  };
  EXPECT_THAT(checked(R"(material.loam={ model = "soil", density = 1500, friction_angle = 15 })"),
              HasSubstr("could not bear its own weight"));
}

TEST(Waking, RefusesWhatCannotWake) {
  const Trial trial(kSlope);
  for (const auto& [setting, cause] :
       {std::pair("layer.0.wakes=lome", "no [material.lome]"),
        {"material.loam={density = 1500}", "needs soil"},
        {"material.loam.moisture=12", "the pores are full at 0.2893"},
        {"material.loam.friction_angle=70", "above the 60 degrees"},
        {"run.gravity=[1, 0, -9]", "straight down"},
        {R"(stage=[{do = "fall"}])", "cannot be used with stages"},
        {R"(fill=[{material = "loam", box = [[0, 0, 1], [1, 1, 2]]}])",
         "Give the layer its own"}}) {
    const Outcome outcome = trial.run({"--set", setting});
    EXPECT_EQ(outcome.status, 2) << setting;
    EXPECT_THAT(outcome.err, HasSubstr(cause));
  }
}

}  // namespace
}  // namespace scree::test

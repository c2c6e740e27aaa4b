// Ensembles as a user runs, stops and restarts them.
#include <csignal>

#include "scree/tests/system/restart_case.hpp"

namespace scree::test {
namespace {

using testing::HasSubstr;
using Files = std::map<std::string, std::string>;

// Everything that a block can carry from step to step is in use.
constexpr const char* kHazardCase = R"(
  run = { duration = 30, step = 0.01, seed = 3 }
  ensemble.runs = 41
  terrain = [{ profile = [[-20, 22], [-15, 11], [0, 0], [30, 0]], width = 60, ground = "soil" }]
  ground.soil = { preset = "meadow", roughness = 0.05, drag = 0.05 }
  source.wall = { polygon = [[-20, -5], [-15, -5], [-15, 5], [-20, 5]] }
  block = [{ source = "wall", shape = "mixed", volume = [0.3, 1], orientation = "random" }]
  zone = [{ name = "road", polygon = [[1, -30], [6, -30], [6, 30], [1, 30]] }]
  fence = [{ name = "net", line = [[3, -30], [3, 0]], height = 2, capacity = 30e3 }]
  line = [{ name = "toe", line = [[-12, -30], [-12, 30]] }]
  maps.cell = 1
  output = { trajectories = 0.2, impacts = 1 }
  [[forest]]
  polygon = [[-14, -30], [-2, -30], [-2, 30], [-14, 30]]
  drag = 100
  diameter = 0.2
  stems_per_hectare = 600
  capacity = 10e3)";

constexpr const char* kSandCase = R"(
  run.duration = 0.1
  ensemble.runs = 4
  domain.box = [[0, 0, 0], [0.8, 0.8, 2]]
  grid.cell = 0.1
  material.sand = { density = 1500, young = 1e6 }
  fill = [{ material = "sand", box = [[0, 0, 0], [0.8, 0.8, 0.3]] }]
  block = [{ shape = "eota", volume = 0.02, position = [0.4, 0.4, 0.55], velocity = [0, 0, -3], orientation = "random" }]
  output = { trajectories = 0.02, frames = 0.05 })";

Files files_of(const Results& results) {
  Files files = contents(results.folder());
  std::erase_if(files, [](const auto& file) {
    const std::string& name = file.first;
    return name.starts_with("checkpoints") || name == "summary.json" || name == "case.toml" ||
           name.ends_with(".hdf");
  });
  files["steps"] = std::to_string(results.summary("steps"));
  return files;
}

void expect_same(const Files& expected, const Results& results) {
  Files found = files_of(results);
  EXPECT_EQ(found.size(), expected.size());
  for (const auto& [name, bytes] : expected)
    EXPECT_TRUE(found[name] == bytes) << name << " differs";
}

TEST(Ensemble, HasTheSameBytesOnAnyNumberOfRanks) {
  const Trial trial(kHazardCase);
  const Files expected = files_of(trial.complete());
  for (const char* name :
       {"maps/energy_p95.tif", "stops.gpkg", "paths.gpkg", "impacts.csv", "design.csv"})
    EXPECT_GT(expected.at(name).size(), 500) << name;
  EXPECT_GT(trial.results().summary("stems.broken"), 0);
  EXPECT_TRUE(std::ranges::is_sorted(trial.results().trajectories().column("run")));
  EXPECT_EQ(trial.results().blocks().column("run").back(), 40);
  for (const int ranks : {2, 3}) expect_same(expected, trial.complete({}, ranks));
}

TEST(Ensemble, ShowsAnotherRunAndChangesNoResult) {
  const Trial trial(kHazardCase);
  const std::string blocks = files_of(trial.complete({"ensemble.runs=9"})).at("blocks.csv");
  const Results results =
      trial.complete({"ensemble.runs=9", "ensemble.show=7", "output.frames=100"});
  EXPECT_EQ(files_of(results).at("blocks.csv"), blocks);
  EXPECT_NEAR(results.history().column("potential").back(),
              9.81 * results.blocks().column("mass")[7] * results.blocks().column("z")[7], 1e-6);
  EXPECT_EQ(results.frames("blocks").size(), 2);
}

TEST(Ensemble, WithSandHasTheSameBytesOnAnyNumberOfRanks) {
  const Trial trial(kSandCase);
  const Files alone = files_of(trial.complete());
  const std::vector<double> depths = trial.results().blocks().column("z");
  EXPECT_NE(depths[1], depths[2]);
  expect_same(alone, trial.complete({}, 3));
  const Files in_pairs = files_of(trial.complete({"ensemble.ranks_per_run=2"}, 2));
  EXPECT_THAT(trial.results().blocks().column("z"),
              testing::Pointwise(testing::DoubleNear(1e-9), depths));
  expect_same(in_pairs, trial.complete({"ensemble.ranks_per_run=2"}, 4));
  expect_one_message(trial.run({"--overwrite", "--set=ensemble.ranks_per_run=2"}, 3), 2,
                     "does not divide");
}

TEST(Ensemble, GoesOnAfterAStopOrAKillOnOtherRanks) {
  const Trial trial(kHazardCase);
  const std::string runs = "ensemble.runs=500";
  const Files expected = files_of(trial.complete({runs}, 2));
  std::filesystem::remove_all(trial.results().folder());
  const Arguments arguments{"--set=" + runs, "--set=checkpoint.wall_time=0.1", "--restart",
                            "--overwrite"};
  std::uintmax_t size = 0;
  const auto has_saved_more = [&] {
    std::error_code fault;
    const std::uintmax_t now = file_size(trial.results().folder() / "blocks.csv", fault);
    return !fault && now > size + 20'000 && (size = now) > 0;
  };
  for (const int signal : {SIGTERM, SIGKILL}) {
    Process process = trial.start(arguments, signal == SIGTERM ? 2 : 1);
    ASSERT_TRUE(process.wait_until(has_saved_more));
    process.signal(signal);
    EXPECT_EQ(process.finish().status, signal == SIGTERM ? 75 : 128 + SIGKILL);
    if (signal == SIGKILL) continue;
    EXPECT_EQ(trial.results().summary("runs"), trial.results().blocks().size());
    EXPECT_FALSE(exists(trial.results().folder() / "design.csv"));
  }
  EXPECT_THAT(trial.run(arguments, 3).out, HasSubstr("Going on from run"));
  expect_same(expected, trial.results());
}

TEST(Ensemble, TakesMoreRunsAtARestartButNoOtherDuration) {
  const Trial trial(kHazardCase);
  const Files expected = files_of(trial.complete());
  trial.complete({"ensemble.runs=10"});
  expect_one_message(trial.run({"--restart", "--set=run.duration=40"}), 2, "run.duration");
  expect_one_message(trial.run({"--restart", "--set=ensemble.runs=5"}), 2, "10 runs are done");
  EXPECT_EQ(trial.run({"--restart"}).status, 0);
  expect_same(expected, trial.results());
}

TEST(Ensemble, OfOneRunRestartsInMidFall) {
  const Trial trial(kHazardCase);
  const Arguments one{"ensemble.runs=1", "checkpoint.every=100"};
  const Files expected = files_of(trial.complete(one));
  // On the grid of every table, so that these ends add no rows.
  trial.complete({one[0], one[1], "run.duration=0.4"});
  for (const char* duration : {"1.2", "1.8", "2.2", "3", "4.6", "30"}) {
    ASSERT_EQ(
        trial.run({"--restart", "--set=" + one[0], std::string("--set=run.duration=") + duration})
            .status,
        0);
  }
  expect_same(expected, trial.results());
}

TEST(Ensemble, NamesTheFirstRunThatFailsOnTwoRanks) {
  // Only the smallest block is too fast to follow.
  const Trial trial(R"(
    run = { duration = 0.01, step = 0.01 }
    ensemble.runs = 200
    [[block]]
    shape = "equant"
    volume = [1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1e-18]
    velocity = [100, 0, 0])");
  const Outcome outcome = trial.run({}, 2);
  const CsvTable done = trial.results().blocks();
  expect_one_message(outcome, 3, "in run " + std::to_string(done.size()) + ":");
  EXPECT_THAT(done.column("volume"), testing::Each(testing::Gt(0.9)));
  EXPECT_EQ(trial.results().summary_text("status"), "failed");
}

TEST(Ensemble, NeedsNoMoreMemoryForTenTimesTheRuns) {
  const Trial trial(R"(
    run = { duration = 0.6, step = 0.02 }
    terrain = [{ profile = [[-5, 0], [20, 0]], width = 10 }]
    block = [{ shape = "sphere", radius = 0.5, position = [0, 0, 2], velocity = [20, 0, 0], scatter = 0.5 }]
    line = [{ name = "a", line = [[5, -5], [5, 5]] }]
    maps.cell = 0.25)");
  const double few = trial.complete({"ensemble.runs=4000"}).summary("memory.peak_bytes");
  EXPECT_LT(trial.complete({"ensemble.runs=40000"}).summary("memory.peak_bytes"), few + 12e6);
}

TEST(BadInput, OnTheMapIsNamed) {
  const Trial trial(kHazardCase);
  const auto layer = [&](const char* name, const std::string& members) {
    trial.folder().write(name, R"({"type": "FeatureCollection", )" + members + "}");
    return std::string("source.wall={file='") + name + "'}";
  };
  const std::pair<std::string, const char*> mistakes[] = {
      {"source.wall={points=[[-18, 0], [500, 0]]}", "source.wall: its point 2"},
      {"source.wall.slope=80", "source.wall is empty"},
      {"block=[{shape='equant', volume=1, position=[500, 0, 30]}]", "block.0.position"},
      {"fence.0.line=[[2600000, 0], [2600000, 9]]", "fence.0 lies around"},
      {layer("none.geojson", R"("features": [])"), "none.geojson"},
      {layer("odd.geojson", R"("crs": {"type": "name", "properties": {"name": "EPSG:999999"}},
          "features": [{"type": "Feature", "geometry": {"type": "Point", "coordinates": [-18, 0]}}])"),
       "odd.geojson"}};
  for (const auto& [setting, name] : mistakes)
    expect_one_message(trial.run({"--set", setting}), 2, name);
}

TEST(New, WritesCasesThatRunAndReplacesNothing) {
  for (const std::string name : {"hazard", "profile", "sand"}) {
    const Trial trial("");
    ASSERT_EQ(trial.scree({"new", name, "mine"}).status, 0);
    const Outcome outcome =
        trial.scree({"run", "mine", "-o", "out", "-n", "1", "--set",
                     name == "sand" ? "run.duration=0.02" : "ensemble.runs=20"});
    EXPECT_EQ(outcome.status, 0);
    EXPECT_EQ(outcome.err, "");
    expect_one_message(trial.scree({"new", name, "mine"}), 2, "is there already");
  }
  expect_one_message(Trial("").scree({"new", "hazzard", "mine"}), 2, "\"hazard\"");
}

}  // namespace
}  // namespace scree::test

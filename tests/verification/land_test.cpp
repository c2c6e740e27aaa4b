// Blocks and points on a land, and what the examples of erosion must show.
#include <gmock/gmock.h>

#include <cmath>
#include <numbers>
#include <numeric>

#include "scree/tests/support/maps.hpp"
#include "scree/tests/support/validation.hpp"

namespace scree::test {
namespace {

using testing::Each;

std::string example(const char* name) {
  return read_text(source_folder() / "cases/examples" / name / "case.toml");
}

double mean(const std::vector<double>& values) {
  return std::reduce(values.begin(), values.end()) / static_cast<double>(values.size());
}

// From 6 m/s it loses 2 x 0.1 g x 5 m of its speed squared on rock, and the rest on sand.
TEST(Land, GivesABlockTheGroundOfWhatIsOnTop) {
  const Trial trial(R"(run = { duration = 4, gravity = [0, 0, -10] }
    terrain = [{ profile = [[-2, 0], [14, 0]], width = 4, ground = "ice" }]
    ground = { ice.friction = 0.1, soft.friction = 0.5 }
    land = { cell = 0.25, grounds.sand = "soft" }
    layer = [{ material = "sand", thickness = 0.06, buried = true, polygon = [[5, -3], [15, -3], [15, 3], [5, 3]] }]
    block = [{ shape = "box", size = [0.2, 0.2, 0.05], position = [0, 0, 0.025], velocity = [6, 0, 0] }])");
  EXPECT_NEAR(trial.complete().blocks().column("x")[0], 5 + (36 - 10) / 10.0, 0.1);
  // A film of sand is not the ground.
  EXPECT_EQ(trial.complete({"layer.0.thickness=0.04"}).summary("blocks.exited"), 1);
}

TEST(Land, HoldsBlocksAndPointsInACave) {
  const Trial trial(R"(run.duration = 1.5
    terrain = [{ profile = [[-3, 0], [3, 0]], width = 4 }]
    land = { cell = 0.125, floor = -4 }
    stage = [{ do = "carve", shape = "box", box = [[-2, -1, -3], [2, 1, -1]] }, { do = "fall" }]
    block = [{ shape = "box", size = [0.4, 0.4, 0.4], position = [-1, 0, -2] }]
    grid.cell = 0.1
    material.sand = { density = 1500, young = 1e6, cohesion = 3000 }
    fill = [{ material = "sand", box = [[0.6, -0.2, -3.4], [1, 0.2, -2.6]] }])");
  const Results fall(trial.complete().folder() / "stages/1-fall");
  EXPECT_NEAR(fall.blocks().column("z")[0], -2.8, 0.005);
  const std::vector<double> points = fall.points("position");
  EXPECT_EQ(points.size(), 3 * 8 * 8 * 8);
  for (std::size_t n = 2; n < points.size(); n += 3) EXPECT_GT(points[n], -3);
}

TEST(Land, LetsTheRigidSolverSettleALayerOfRocks) {
  const Trial trial(R"(run.duration = 15
    terrain = [{ profile = [[-7, 0], [7, 0]], width = 14 }]
    land = { cell = 0.25, rocks.size = 0.7 }
    layer = [{ material = "rocks", thickness = 1.2, polygon = [[-2, -2], [2, -2], [2, 2], [-2, 2]] }]
    stage = [{ do = "fall", release = "rocks" }])");
  const Results results = trial.complete();
  const CsvTable blocks = Results(results.folder() / "stages/0-fall").blocks();
  EXPECT_NEAR(blocks.size(), 19.2 / 0.343, 10);
  EXPECT_THAT(blocks.texts("fate"), Each("stopped"));
  const CsvTable volumes(results.folder() / "volumes.csv");
  EXPECT_NEAR(volumes.column("released")[1], 19.2, 1e-4);
  EXPECT_NEAR(volumes.column("rocks")[1], 19.2 * 0.9, 19.2 * 0.1);
}

TEST(Example, SeaCliffFallsAndTheNextFallRunsOverItsTalus) {
  const Trial trial(example("sea-cliff"));
  const Arguments coarse{"land.rocks.size=1.8", "output={}", "stage.3.runs=100"};
  const Results results = trial.complete(coarse);
  const CsvTable volumes(results.folder() / "volumes.csv");
  EXPECT_GT(volumes.column("released")[2], 300);
  EXPECT_NEAR(volumes.column("blocks")[2] / volumes.column("released")[2], 0.9, 0.1);
  // A heap has pores, which the cliff had not.
  EXPECT_GT(volumes.column("rocks")[3], volumes.column("released")[2]);
  EXPECT_EQ(Map(results.folder() / "maps/cover.tif").at(40, 0), 3);

  // The same fall, on the same land, but as if the talus were bare rock.
  const Results next(results.folder() / "stages/3-next-fall"), bare(trial.folder().path() / "bare");
  ASSERT_EQ(trial
                .scree({"run", next.folder(), "-o", "bare", "-n", "1",
                        "--set=terrain.0.grounds.rocks=rock"})
                .status,
            0);
  EXPECT_GT(mean(next.blocks().column("x")), mean(bare.blocks().column("x")) + 3);
}

// The area that drains through each cell, by steepest descent to one of eight neighbours.
std::vector<double> catchments(const Map& ground) {
  std::vector<int> order;
  for (int cell = 0; cell < std::ssize(ground.values); ++cell) {
    if (!std::isnan(ground.values[cell])) order.push_back(cell);
  }
  std::ranges::sort(order, std::greater(), [&](int cell) { return ground.values[cell]; });
  std::vector<double> areas(ground.values.size(), 1);
  for (const int cell : order) {
    int lowest = -1;
    double steepest = 0;
    for (int n = 0; n < 9; ++n) {
      const int i = cell % ground.columns + n % 3 - 1, j = cell / ground.columns + n / 3 - 1;
      if (n == 4 || i < 0 || j < 0 || i >= ground.columns || j >= ground.rows) continue;
      const int other = j * ground.columns + i;
      const double slope =
          (ground.values[cell] - ground.values[other]) / (n % 2 == 0 ? std::numbers::sqrt2 : 1);
      if (slope > steepest) steepest = slope, lowest = other;
    }
    if (lowest >= 0) areas[lowest] += areas[cell];
  }
  return areas;
}

TEST(Example, AlpineRainKeepsTheRastersGridAndCutsItsValleys) {
  const auto file = outside_data("tirol/avaAlr.tif");
  if (!file) GTEST_SKIP() << "Get avaAlr.tif from github.com/avaframe/AvaFrame";
  const Trial trial(example("alpine-rain"));
  const Results results = trial.complete();
  const Map before(*file), after(results.folder() / "maps/height.tif");
  EXPECT_EQ(after.crs, "31287");
  EXPECT_EQ(after.transform, before.transform);
  ASSERT_EQ(after.values.size(), before.values.size());

  // Of the cells that are cut by over 2 m, and of all, the share that over 50 cells drained
  // through.
  const std::vector<double> areas = catchments(before);
  double cut = 0, cut_in_valleys = 0, all = 0, in_valleys = 0;
  for (std::size_t cell = 0; cell < areas.size(); ++cell) {
    ASSERT_EQ(std::isnan(after.values[cell]), std::isnan(before.values[cell]));
    if (std::isnan(before.values[cell])) continue;
    const double is_cut = before.values[cell] - after.values[cell] > 2 ? 1 : 0,
                 is_valley = areas[cell] > 50 ? 1 : 0;
    ++all, in_valleys += is_valley, cut += is_cut, cut_in_valleys += is_cut * is_valley;
  }
  std::cout << cut_in_valleys / cut << " of " << cut << " cut cells lie in valleys, and "
            << in_valleys / all << " of all\n";
  EXPECT_GT(cut, 1000);
  EXPECT_GT(cut_in_valleys / cut, 3 * in_valleys / all);
}

TEST(Example, LandformsPassTheirChecks) {
  for (const char* name : {"arch", "canyon", "cave", "coast", "currents", "dunes", "karst",
                           "landslide", "meanders", "rain", "river", "volcano", "wind"}) {
    const Outcome outcome = Trial("").scree({"check", source_folder() / "cases/examples" / name});
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_EQ(outcome.err, "");
  }
}

TEST(Validation, OfReposeAndErosionAgrees) {
  for (const char* name : {"repose", "erosion"}) {
    const ValidationTrial trial(name);
    const Outcome outcome = trial.validate();
    EXPECT_EQ(outcome.status, 0) << outcome.out << outcome.err;
    EXPECT_GE(std::ranges::count(trial.checks().texts("verdict"), "agrees"), 8);
  }
  const ValidationTrial wrong("erosion");
  EXPECT_EQ(wrong.validate({"variant.layers.set='stage.1.erosion=2e-4'"}).status, 1);
  EXPECT_EQ(wrong.verdict("change-layers"), "misses");
}

}  // namespace
}  // namespace scree::test

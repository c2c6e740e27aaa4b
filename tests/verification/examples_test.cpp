// The shipped examples do what their pages say. Their cells are widened here to save time.
#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "scree/tests/support/program.hpp"

namespace scree::test {
namespace {

using testing::AllOf;
using testing::Each;
using testing::Gt;
using testing::Lt;

std::string example(const char* name) {
  return read_text(source_folder() / "cases/examples" / name / "case.toml");
}

TEST(Example, DitchCatchesItsBlocks) {
  const Trial trial(example("ditch"));
  const Results results = trial.complete({"grid.cell=0.2", "output.frames=0"});
  EXPECT_THAT(results.blocks().column("x"), Each(AllOf(Gt(0), Lt(6))));
  EXPECT_EQ(results.summary("points.final"), results.summary("points.initial"));
}

// The highest point within `radius` of a place, in plan.
double surface_near(const std::vector<double>& points, double x, double y, double radius) {
  double top = 0;
  for (std::size_t i = 0; i < points.size(); i += 3) {
    if (std::hypot(points[i] - x, points[i + 1] - y) < radius) top = std::max(top, points[i + 2]);
  }
  return top;
}

// When the one block was last faster than 0.5 m/s.
double stopping_time(const Results& results) {
  const CsvTable path = results.trajectories();
  const std::vector<double> speed = path.column("speed");
  std::size_t row = speed.size() - 1;
  while (row > 0 && speed[row] < 0.5) --row;
  return path.column("time")[row];
}

bool falls_where_the_bank_is(const Results& without_sand) {
  const CsvTable path = without_sand.trajectories();
  const std::vector<double> heights = path.column("z");
  const auto row =
      std::ranges::find_if(heights, [](double z) { return z < 172.6; }) - heights.begin();
  return row < std::ssize(heights) && std::abs(path.column("x")[row] - 35.5) < 1.5 &&
         std::abs(path.column("y")[row] + 370) < 2.5;
}

TEST(Example, AuthumeCushionStopsTheBoulderInACrater) {
  if (!outside_data("authume"))
    GTEST_SKIP()
        << "Needs github.com/richefeu/AuthumeQuarryRockfalls_Data-in-Brief as $SCREE_DATA/authume";
  const Trial trial(example("authume-cushion"));
  // The path is chaotic, so on another processor it may take another seed to hit the bank.
  std::string seed;
  for (int number = 39;; ++number) {
    ASSERT_LT(number, 140);
    seed = "run.seed=" + std::to_string(number);
    if (falls_where_the_bank_is(trial.complete({seed, "fill=[]", "output.frames=0"}))) break;
  }
  const double without_sand = stopping_time(trial.results());

  const Results results = trial.complete({seed, "grid.cell=0.2", "output.frames=0"}, 2);
  const CsvTable boulder = results.blocks();
  const double x = boulder.column("x")[0], y = boulder.column("y")[0];
  EXPECT_EQ(boulder.texts("fate")[0], "stopped");
  EXPECT_THAT(x, AllOf(Gt(33), Lt(40)));
  EXPECT_LT(stopping_time(results), without_sand - 1);
  EXPECT_LT(surface_near(results.points("position"), x, y, 0.15), 172.3 - 0.2);
}

TEST(Example, TorrentScoursItsBedCarriesBouldersAndLoadsItsDam) {
  if (!outside_data("tirol/avaAlr.tif"))
    GTEST_SKIP() << "needs https://github.com/avaframe/AvaFrame";
  const Trial trial(example("torrent"));
  const Results results = trial.complete({"run.duration=30", "output.frames=0"});
  const CsvTable history = results.history(), flows(results.folder() / "flows.csv");
  EXPECT_NEAR(history.column("mass").back() + history.column("exited_mass").back(),
              history.column("mass").front(), 1e-12 * history.column("mass").front());
  EXPECT_GT(results.summary("points.woken"), 1000);
  EXPECT_TRUE(std::filesystem::exists(results.folder() / "maps" / "erosion_depth.tif"));
  EXPECT_GT(CsvTable(results.folder() / "zones.csv").column("arrived").back(), 20);
  // The deposit presses on the dam with a good share of its weight.
  const double weight =
      9.81 * (flows.column("solid_mass").back() + flows.column("water_mass").back());
  const double thrust = -CsvTable(results.folder() / "probes.csv").column("dam_y").back();
  EXPECT_GT(thrust, 0.05 * weight);
  EXPECT_LT(thrust, weight);
}

TEST(Example, RailwayLowerMassStaysUntilItIsStruck) {
  const Trial trial(example("railway"));
  const auto farthest_of_lower = [&](const Arguments& more) {
    Arguments settings{"ensemble.runs=1", "debris=[]", "output.frames=0"};
    settings.insert(settings.end(), more.begin(), more.end());
    const CsvTable blocks = trial.complete(settings).blocks();
    EXPECT_EQ(blocks.size(), 375);
    const std::vector<double> way = blocks.column("run_out");
    return *std::max_element(way.begin() + 250, way.end());
  };
  EXPECT_LT(farthest_of_lower({"block.0.fixed=true", "run.sleep=false", "run.stop_at_rest=false",
                               "run.duration=3"}),
            1e-3);
  EXPECT_GT(farthest_of_lower({"run.duration=5"}), 3);
  // Without its anchors it would not stand.
  EXPECT_GT(farthest_of_lower({"block.0.fixed=true", "block.1.anchor={}", "run.duration=2"}), 1);
}

TEST(Example, TrierFragmentsFallAndLeaveAChangeMap) {
  if (!outside_data("trier")) GTEST_SKIP() << "Needs the Trier meshes as $SCREE_DATA/trier";
  const Trial trial(example("trier-fragments"));
  const Results results = trial.complete({"block.0.fragments=100", "output.frames=0"});
  const std::vector<double> volumes = results.blocks().column("volume");
  EXPECT_NEAR(std::reduce(volumes.begin(), volumes.end()), 14.9032, 1e-3);
  const std::vector<double> z = results.blocks().column("z");
  EXPECT_GT(std::ranges::count_if(z, [](double height) { return height < 165; }), 80);
  const auto [loss, gain] =
      std::ranges::minmax(results.dataset("final/change.hdf", "VTKHDF/PointData/change"));
  EXPECT_LT(loss, -1);
  EXPECT_GT(gain, 0.3);
}

TEST(Example, RockShedBearsOneBoulderAndNotThree) {
  const Trial trial(example("rock-shed"));
  const auto breaks = [&](const char* copies) {
    const Results results = trial.complete({copies, "output.frames=0"});
    return CsvTable(results.folder() / "fractures.csv").size();
  };
  EXPECT_EQ(breaks("block.1.copies=1"), 0);
  EXPECT_EQ(breaks("block.1.copies=[1, 1, 3]"), 1);
}

}  // namespace
}  // namespace scree::test

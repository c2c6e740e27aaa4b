#include <numeric>
#include <set>

#include "scree/tests/system/small_case.hpp"

namespace scree::test {
namespace {

using testing::DoubleNear;
using testing::Each;
using testing::ElementsAre;
using testing::Pointwise;
using testing::StartsWith;

// What must not change by a bit.
auto final_state(const Results& results) {
  return std::tuple(read_text(results.folder() / "blocks.csv"), results.summary("steps"),
                    results.points("position"), results.points("velocity"),
                    results.points("pressure"));
}

std::vector<double> counting(std::size_t count, double stride = 1) {
  std::vector<double> values(count);
  for (std::size_t i = 0; i < count; ++i) values[i] = static_cast<double>(i) * stride;
  return values;
}

// The counts, cells and points of a VTKHDF file agree, in each of so many partitions.
void expect_whole_grid(const Results& results, const std::filesystem::path& file, int corners,
                       std::size_t partitions = 1) {
  SCOPED_TRACE(file);
  const auto read = [&](const std::string& name) {
    return results.dataset(file, "VTKHDF/" + name);
  };
  const std::vector<double> points = read("NumberOfPoints"), cells = read("NumberOfCells"),
                            connectivity = read("Connectivity");
  ASSERT_EQ(points.size(), partitions);
  ASSERT_EQ(cells.size(), partitions);
  EXPECT_EQ(3 * std::reduce(points.begin(), points.end()), read("Points").size());
  EXPECT_EQ(std::reduce(cells.begin(), cells.end()), read("Types").size());
  EXPECT_LE(std::ranges::max(cells) - std::ranges::min(cells), 1);
  ASSERT_EQ(connectivity.size(), corners * read("Types").size());

  std::vector<double> offsets, lengths;
  auto next = connectivity.begin();
  for (std::size_t p = 0; p < partitions; ++p) {
    const auto count = static_cast<int>(cells[p]);
    std::ranges::copy(counting(count + 1, corners), std::back_inserter(offsets));
    lengths.push_back(corners * count);
    const std::set<double> used(next, next + corners * count);
    next += corners * count;
    EXPECT_THAT(used, testing::ElementsAreArray(counting(static_cast<std::size_t>(points[p]))));
  }
  EXPECT_EQ(read("Offsets"), offsets);
  EXPECT_EQ(read("NumberOfConnectivityIds"), lengths);
}

TEST(Results, TablesHaveTheirColumns) {
  const Trial trial(kSmallCase);
  const Results results = trial.complete({"output.trajectories=0.02"});
  EXPECT_THAT(read_text(results.folder() / "blocks.csv"),
              StartsWith("run,id,fate,mass,volume,x,y,z,vx,vy,vz,wx,wy,wz,qw,qx,qy,qz,kinetic,"
                         "x0,y0,z0,run_out,reach_angle,shadow_angle,fence,"
                         "kind,entry,parent,released,damage\n0,0,moving,"));
  EXPECT_THAT(read_text(results.folder() / "history.csv"),
              StartsWith("time,mass,kinetic,potential,px,py,pz,lx,ly,lz,elastic,exited_mass\n0,"));
  EXPECT_THAT(
      read_text(results.folder() / "trajectories.csv"),
      StartsWith("run,id,mass,x,y,z,speed,spin,height,time,vx,vy,vz,wx,wy,wz,fx,fy,fz,mx,my,mz\n"));
  EXPECT_NEAR(results.blocks().column("mass").at(0), 2700 * 0.008, 1e-9);
  EXPECT_NEAR(results.history().column("pz").at(0), -3 * 2700 * 0.008, 1e-9);
  EXPECT_NEAR(results.trajectories().column("height").at(0), 0.38, 1e-9);
  EXPECT_EQ(results.trajectories().column("z").back(), results.blocks().column("z").at(0));
}

TEST(Results, TheSummaryAccountsForEverything) {
  const Trial trial(kSmallCase);
  const Results results = trial.complete();
  EXPECT_EQ(results.summary_text("status"), "completed");
  EXPECT_EQ(results.summary_text("title"), "Small");
  EXPECT_THAT(results.summary_text("backend"), StartsWith("Kokkos"));
  const std::pair<const char*, double> counts[] = {
      {"format", 1},         {"blocks.released", 1},
      {"blocks.moving", 1},  {"points.initial", kSmallCasePoints},
      {"blocks.stopped", 0}, {"points.final", kSmallCasePoints},
      {"blocks.exited", 0},  {"points.exited", 0}};
  for (const auto& [key, count] : counts) EXPECT_EQ(results.summary(key), count) << key;
  EXPECT_GT(results.summary("point_steps"), 0);
  EXPECT_GT(results.summary("memory.peak_bytes"), 1e6);
  EXPECT_LT(results.summary("seconds.stepping"), results.summary("seconds.total"));
  EXPECT_EQ(results.summary("time"), results.history().column("time").back());
}

TEST(Results, RecordsFallOnTheNearestStep) {
  const Trial trial(kSmallCase);
  const auto times = [&](const char* interval) {
    return trial.complete({"fill=[]", "run.step=0.004", interval}).history().column("time");
  };
  EXPECT_THAT(times("output.history=0.0093"),
              Pointwise(DoubleNear(1e-12), {0.0, 0.008, 0.02, 0.028, 0.036, 0.04}));
  EXPECT_THAT(times("output.history=0.001"), Pointwise(DoubleNear(1e-12), counting(11, 0.004)));
  EXPECT_THAT(times("output.history=0"), Pointwise(DoubleNear(1e-12), {0.0, 0.04}));
  EXPECT_FALSE(exists(trial.results().folder() / "final"));
}

TEST(Results, TheResolvedCaseRunsAgainToTheSameBits) {
  const Trial trial(kSmallCase);
  const Results first = trial.complete({"run.seed=5", "terrain.0.roughness=0.01"});
  const Trial again(read_text(first.folder() / "case.toml"));
  EXPECT_TRUE(final_state(again.complete()) == final_state(first));
}

TEST(Results, DoNotDependOnWhatIsRecorded) {
  const Trial trial(kSmallCase);
  const auto sparse = final_state(trial.complete({"output.history=0"}));
  EXPECT_TRUE(final_state(trial.complete({"output.history=1e-4", "output.frames=0.007",
                                          "output.trajectories=0.003"})) == sparse);
}

class Frames : public OnRanks {};
INSTANTIATE_TEST_SUITE_P(Communicator, Frames, testing::Values(1, 3),
                         testing::PrintToStringParamName());

TEST_P(Frames, HoldEveryPointOnce) {
  const Trial trial(kSmallCase);
  // Long enough for every rank to have points.
  const Results results = trial.complete({"output.frames=0.02", "fill.0.box.0.0=-0.8"}, ranks());
  const auto frames = results.frames("points");
  ASSERT_EQ(frames.size(), 3);
  EXPECT_EQ(frames[1].file, "frames/points_000001.hdf");
  EXPECT_EQ(frames[2].time, results.summary("time"));
  for (const auto& frame : frames) {
    expect_whole_grid(results, frame.file, 1, 4);
    const std::vector<double> ids = results.points("id", frame.file);
    EXPECT_EQ(ids.size(), 3 * kSmallCasePoints);
    EXPECT_EQ(std::ranges::adjacent_find(ids), ids.end());
  }
  EXPECT_EQ(results.points("velocity"), results.points("velocity", frames[2].file));
  EXPECT_THAT(results.points("material"), Each(0));
  EXPECT_THAT(results.points("mass"), Each(DoubleNear(1500 * 0.05 * 0.05 * 0.05, 1e-12)));
}

TEST_P(Frames, ShowBlocksWhereTheyAreAndTerrainOnce) {
  const Trial trial(kSmallCase);
  const Results results = trial.complete({"output.frames=0.02"}, ranks());
  const std::filesystem::path last = results.frames("blocks").at(2).file;
  expect_whole_grid(results, last, 3);
  const std::vector<double> corners = results.dataset(last, "VTKHDF/Points");
  ASSERT_EQ(corners.size(), 3 * 8);
  double height = 0;
  for (std::size_t i = 2; i < corners.size(); i += 3) height += corners[i] / 8;
  EXPECT_NEAR(height, results.blocks().column("z").at(0), 1e-12);
  EXPECT_THAT(results.points("speed", "frames/blocks_000000.hdf"), Each(3));

  const auto terrain = results.frames("terrain");
  ASSERT_EQ(terrain.size(), 1);
  expect_whole_grid(results, terrain[0].file, 3);
  EXPECT_THAT(results.dataset(terrain[0].file, "VTKHDF/PointData/piece"), ElementsAre(0, 0, 0, 0));
}

TEST_P(Frames, OfFewPointsHaveNoEmptyPartition) {
  const Trial trial(kSmallCase);
  // The rows are one point wide, and long enough to lie on several ranks.
  for (const auto& [end, count] : {std::pair("-0.65", 3), std::pair("0.75", 31)}) {
    const Results results = trial.complete(
        {"block=[]", "terrain=[]", "run.duration=0.001", "domain.box=[[-1, -1, -1], [1, 1, 1]]",
         std::string("fill.0.box=[[-0.8, 0, 0], [") + end + ", 0.05, 0.05]]"},
        ranks());
    ASSERT_EQ(results.summary("points.final"), count);
    expect_whole_grid(results, "final/points.hdf", 1, std::min(count, 4));
  }
}

TEST_P(Frames, StayValidWhenNoPointIsLeft) {
  const Trial trial(kSmallCase);
  const Results results = trial.complete(
      {"block=[]", "terrain=[]", "domain={box=[[0, 0, 0], [0.4, 0.4, 0.4]], walls='open'}",
       "domain.floor=slip", "fill.0.velocity=[20, 0, 0]", "output.frames=0.04"},
      ranks());
  EXPECT_EQ(results.summary("points.exited"), kSmallCasePoints);
  EXPECT_TRUE(results.points("id").empty());
  expect_whole_grid(results, "final/points.hdf", 1);
  expect_whole_grid(results, results.frames("points").back().file, 1);
}

}  // namespace
}  // namespace scree::test

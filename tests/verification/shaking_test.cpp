// Records of the ground's acceleration, and the loads in the tables, through the program.
#include "scree/tests/system/small_case.hpp"

namespace scree::test {
namespace {

using testing::HasSubstr;

constexpr const char* kShakenSlab = R"(
  run.duration = 3
  terrain = [{ profile = [[-9, 0], [9, 0]], width = 9, ground = "floor" }]
  ground.floor = { preset = "none", friction = 0.3 }
  block = [{ shape = "box", size = [2, 2, 0.5], position = [0, 0, 0.25] }]
  shaking.file = "record.csv")";
constexpr const char* kHalfG = "time,ax,ay,az\n0.5,4.903325,0,0\n1,4.903325,0,0\n";

TEST(ShakingRecord, IsReadAsPeopleSaveIt) {
  const double half_g = 4.903325, slip = 0.5 * half_g * 0.25 * (half_g / (0.3 * 9.81) - 1);
  const Trial trial(kShakenSlab);
  for (const char* text :
       {kHalfG, "note,t,ax,ay,az\non,0.5,4.903325,0,0\noff,1,4.903325,0,0\n",
        "0.5 4.903325 0 0\n1 4.903325 0 0\n",
        "\uFEFFaz (g);Time (ms);ay (g);ax (g)\r\n0;500;0;0,5\r\n0;1000;0;0,5\r\n",
        "t,acc_x,acc_y,acc_z\ns,cm/s²,cm/s²,cm/s²\n0.5,490.3325,0,0\n1,490.3325,0,0\n"}) {
    trial.folder().write("record.csv", text);
    EXPECT_NEAR(trial.complete().blocks().column("x").at(0), -slip, 0.01 * slip) << text;
  }
  EXPECT_NEAR(trial.complete({"shaking.scale=-1"}).blocks().column("x").at(0), slip, 0.01 * slip);
}

TEST(ShakingRecord, IsRefusedByName) {
  const Trial trial(kShakenSlab);
  for (const auto& [text, complaint] :
       {std::pair("0,1,0,0\n1,1,0,0\n1,2,0,0\n", "must rise"),
        {"time,ax,ay,az\n0,1,0,0\n", "two or more"},
        {"0,1,0,0\n1,nan,0,0\n", "is no number"},
        {"time,ax,ay\n0,1,0\n1,1,0\n", "no column is headed az"},
        {"0 1\n1 1\n", "has 2 columns"},
        {"time,ax,ay,az\n0,320,0,0\n1,1,0,0\n", "true unit"},
        {"time,ax (cm/s),ay,az\n0,1,0,0\n1,1,0,0\n", "unit of acceleration"},
        {"time,north,east,down\n0,1,0,0\n1,1,0,0\n", "another frame"},
        {"1298332302,1,0,0\n1298332303,1,0,0\n", "starts at 0"}}) {
    trial.folder().write("record.csv", text);
    const Outcome outcome = trial.scree({"check", "case.toml"});
    expect_one_message(outcome, 2, complaint);
    EXPECT_THAT(outcome.err, HasSubstr("record.csv"));
  }
  trial.folder().write("record.csv", "0,1,0,0\n1,1,0.5,0\n");
  expect_one_message(trial.scree({"check", "case.toml", "--set",
                                  "domain={box=[[-9,-1,-1],[9,1,9]],plane_strain=true}"}),
                     2, "ay must be 0");
}

TEST(ShakingRecord, MustBeTheSameAtARestart) {
  const Trial trial(kShakenSlab);
  trial.folder().write("record.csv", kHalfG);
  trial.complete({"run.duration=0.7", "checkpoint.every=1"});
  trial.folder().write("record.csv", "time,ax,ay,az\n0.5,4,0,0\n1,4,0,0\n");
  expect_one_message(trial.run({"--restart"}), 2, "shaking.file");
}

// A block falls into shaken grains beside a plate that is driven into them.
constexpr const char* kPlateInGrains = R"(
  run.duration = 0.2
  domain.box = [[0, 0, 0], [0.12, 0.04, 1]]
  grains = [{ diameter = 0.01, young = 1e6, box = [[0.02, 0, 0], [0.12, 0.04, 0.04]] }]
  shaking.file = "record.csv"
  output = { trajectories = 0.03, probes = 0.03, impacts = 0.2 }
  probe = [{ name = "all", quantity = "force", box = [[-1, -1, -1], [1, 1, 1]] }]
  [[block]]
  shape = "box"
  size = [0.02, 0.02, 0.02]
  position = [0.08, 0.02, 0.1]
  [[block]]
  shape = "box"
  size = [0.02, 0.04, 0.08]
  fixed = true
  path = [[0, 0.01, 0.02, 0.04], [1, 0.06, 0.02, 0.04]])";

TEST(BlockTrajectories, GiveTheMeanForceAndGoOnAlikeAfterARestart) {
  const Trial trial(kPlateInGrains);
  trial.folder().write("record.csv", "0,0,0,0\n0.1,2,0,0\n0.2,0,0,0\n");
  const auto tables = [&] {
    std::string all;
    for (const char* name : {"trajectories.csv", "probes.csv", "impacts.csv"})
      all += read_text(trial.results().folder() / name);
    return all;
  };
  const CsvTable rows = trial.complete().trajectories();
  const std::string unbroken = tables();
  EXPECT_THAT(unbroken, HasSubstr(",grains,"));
  // The rows of the two blocks take turns, and the first touches only grains.
  const std::vector<double> time = rows.column("time"), vz = rows.column("vz"),
                            fz = rows.column("fz");
  const double mass = rows.column("mass").at(0);
  for (std::size_t n = 2; n < rows.size(); n += 2)
    EXPECT_NEAR(fz[n] / mass - 9.81, (vz[n] - vz[n - 2]) / (time[n] - time[n - 2]), 0.01);
  EXPECT_NEAR(rows.column("vx").back(), 0.05, 1e-9);
  EXPECT_LT(rows.column("fx").back(), 0);

  trial.complete({"run.duration=0.11", "checkpoint.every=1"});
  ASSERT_EQ(trial.run({"--restart"}).status, 0);
  EXPECT_EQ(tables(), unbroken);
}

}  // namespace
}  // namespace scree::test

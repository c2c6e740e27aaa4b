// scree survey, as a user runs it.
#include <gmock/gmock.h>

#include <cmath>
#include <iomanip>

#include "scree/tests/support/validation.hpp"

namespace scree::test {
namespace {

namespace fs = std::filesystem;
using testing::Each;
using testing::HasSubstr;

// A bumpy slope with a point every 0.1 m, from which a paraboloid of 2 pi m3 may be missing.
std::string rows(bool has_scar,
                 const std::function<std::array<double, 3>(double, double, double)>& place) {
  std::ostringstream text;
  text << std::fixed << std::setprecision(4);
  for (int i = -60; i < 60; ++i) {
    for (int j = -60; j < 60; ++j) {
      const double x = 0.1 * i + (has_scar ? 0.05 : 0), y = 0.1 * j;
      const double scar = has_scar ? std::max(1 - (x * x + y * y) / 4, 0.0) : 0;
      const auto [a, b, c] = place(x, y, 0.4 * x + 0.5 * std::sin(x) * std::cos(0.8 * y) - scar);
      text << a << ' ' << b << ' ' << c << '\n';
    }
  }
  return text.str();
}

class SurveyCommand : public testing::Test, public Trial {
 protected:
  SurveyCommand() : Trial("") {
    const auto in_place = [](double x, double y, double z) { return std::array{x, y, z}; };
    folder().write("before.xyz", rows(false, in_place));
    folder().write("später.XYZ", rows(true, in_place));
  }

  Outcome survey(Arguments arguments) const {
    arguments.insert(arguments.begin(), "survey");
    arguments.insert(arguments.end(), {"-o", "out"});
    return scree(arguments);
  }
  void succeeds(const Arguments& arguments) const {
    const Outcome outcome = survey(arguments);
    ASSERT_EQ(outcome.status, 0) << outcome.err;
  }
  void refuses(const Arguments& arguments, const char* cause) const {
    const Outcome outcome = survey(arguments);
    EXPECT_EQ(outcome.status, 2) << cause;
    EXPECT_THAT(outcome.err, HasSubstr(cause));
    EXPECT_EQ(std::ranges::count(outcome.err, '\n'), 1) << outcome.err;
  }
  fs::path file(const char* name) const { return folder().path() / "out" / name; }
  double number(const char* key) const { return json_number(file("survey.json"), key); }
};

// Two triangulations of these sparse scans differ by a gain of 471 m3 and a loss of 47 m3, where
// that is over 0.11 m thick.
TEST_F(SurveyCommand, FindsTheVolumesOfARealPair) {
  const auto clouds = outside_data("clouds");
  if (!clouds)
    GTEST_SKIP() << "Needs PDAL's autzen-bmx-2010.las and -2023.las in $SCREE_DATA/clouds";
  succeeds({"change", *clouds / "autzen-bmx-2010.las", *clouds / "autzen-bmx-2023.las"});
  const CsvTable clusters(file("clusters.csv"));
  ASSERT_THAT(clusters.texts("kind"), testing::ElementsAre("loss", "gain"));
  EXPECT_NEAR(clusters.column("volume")[1] / 471, 1, 0.1);
  EXPECT_NEAR(clusters.column("volume")[0] / 47, 1, 0.3);
}

TEST_F(SurveyCommand, FindsTheRockFromPairsInAnotherFrame) {
  const auto turned = [](double x, double y, double z) {
    return std::array{100 - y, x + 50, z - 7};
  };
  folder().write("turned.xyz", rows(true, turned));
  folder().write(
      "pairs.csv",
      "x,y,z,X,Y,Z\n2600005,5,2,95.1,55,-5\n2599995,5,-2,95,45.1,-9\n2600005,-5,2,105,55,-5.1\n");
  succeeds({"rock", "before.xyz", "turned.xyz", "--shift", "2600000", "0", "0", "--after-shift",
            "0", "0", "0", "--pairs", "pairs.csv"});
  EXPECT_NEAR(number("rock.volume"), 2 * M_PI, 0.15);
  EXPECT_NEAR(number("rock.centre.0"), 2600000, 0.03);
  EXPECT_NEAR(number("align.degrees"), 90, 0.02);
  std::istringstream text(read_text(file("motion.txt")));
  std::array<double, 4> row{};
  text >> row[0] >> row[1] >> row[2] >> row[3];
  EXPECT_NEAR(100 * row[0] + 53 * row[1] - 7 * row[2] + row[3], 2600003, 0.005);
}

TEST_F(SurveyCommand, WritesDistancesAndRepeatsFromItsSettings) {
  succeeds({"change", "before.xyz", "später.XYZ", "--csv", "--core-spacing", "0.2",
            "--normal-radii", "0.4,0.8"});
  const CsvTable cores(file("change.csv"));
  EXPECT_NEAR(std::ranges::min(cores.column("distance")), -0.8, 0.15);
  EXPECT_EQ(std::ranges::min(cores.column("cluster")), -1);
  EXPECT_THAT(CsvTable(file("clusters.csv")).texts("kind"), testing::ElementsAre("loss"));
  ASSERT_EQ(scree({"survey", "change", "out/settings.toml", "-o", "again", "-n", "1"}).status, 0);
  EXPECT_TRUE(read_text(file("change.csv")) == read_text(folder().path() / "again/change.csv"));
}

TEST_F(SurveyCommand, DropsVegetationByClass) {
  std::string cloud =
      "ply\nformat ascii 1.0\nelement vertex 14400\nproperty double x\nproperty double y\n"
      "property double z\nproperty uchar classification\nend_header\n";
  std::istringstream lines(read_text(folder().path() / "before.xyz"));
  int n = 0;
  for (std::string line; std::getline(lines, line);)
    cloud += line + (++n % 4 == 0 ? " 5\n" : " 2\n");
  folder().write("classes.ply", cloud);
  succeeds({"clean", "classes.ply", "--crop", "-9", "-9", "-9", "-0.05", "9", "9"});
  EXPECT_EQ(number("before.dropped.class"), 3600);
  EXPECT_EQ(number("before.points"), 5400);
}

TEST_F(SurveyCommand, RefusesBadInputByName) {
  const std::string header = "ply\nformat binary_little_endian 1.0\nelement vertex ";
  const std::string columns =
      "\nproperty float x\nproperty float y\nproperty float z\nend_header\n";
  folder().write("cut.ply", header + "100" + columns + std::string(1195, '\0'));
  folder().write("boast.ply", header + "2000000000" + columns + std::string(1200, '\0'));
  folder().write("same.ply", header + "100" + columns + std::string(1200, '\0'));
  for (const char* step : {"align", "change", "case"})
    refuses({step, "before.xyz", "später.XYZ", "--after-shift", "900", "0", "0"}, "do not overlap");
  refuses({"change", "before.xyz", "später.XYZ", "--after-shift", "13", "0", "5"},
          "do not overlap");
  refuses({"mesh", "before.xyz", "--crop", "50", "50", "50", "60", "60", "60"},
          "the crop is empty");
  refuses({"mesh", "cut.ply"}, "cut off");
  refuses({"mesh", "boast.ply"}, "header counts");
  refuses({"mesh", "same.ply"}, "repeat");
  refuses({"rock", "später.XYZ", "before.xyz"}, "nothing was lost");
  refuses({"rock", "before.xyz", "später.XYZ", "--cluster", "2"}, "rock.cluster is 2");
  refuses({"change", "before.xyz"}, "after is missing");
  refuses({"mesh", "before.xyz", "--cell", "-1"}, "mesh.cell is -1");
  refuses({"mesh", "before.xyz", "--set", "mesh.cel=1"}, "cell");
  EXPECT_FALSE(fs::exists(file("")));
}

TEST_F(SurveyCommand, LosesNothing) {
  succeeds({"clean", "before.xyz"});
  const std::string earlier = read_text(file("before.ply"));
  refuses({"mesh", "before.xyz"}, "--overwrite");
  refuses({"mesh", "out/before.ply", "--overwrite"}, "would replace this input");
  refuses({"mesh", "before.xyz", "--cell", "90", "--overwrite"}, "makes no surface");
  EXPECT_TRUE(read_text(file("before.ply")) == earlier);
  folder().write("out/notes.txt", "mine");
  succeeds({"mesh", "before.xyz", "--overwrite"});
  EXPECT_FALSE(fs::exists(file("before.ply")));
  EXPECT_EQ(read_text(file("notes.txt")), "mine");
  const Outcome among_own = scree({"survey", "mesh", "before.xyz", "-o", ".", "--overwrite"});
  EXPECT_THAT(among_own.err, HasSubstr("case.toml: the results would replace this file"));
}

TEST_F(SurveyCommand, FindsTheTrierFallUnaided) {
  if (!outside_data("trier")) GTEST_SKIP() << "needs https://github.com/3dgeo-heidelberg/AImon";
  succeeds({"case", source_folder() / "cases/examples/trier-survey", "--crop", "35", "65", "140",
            "80", "110", "195", "--fragments", "8", "--set", "joints.least_area=1000"});
  EXPECT_LT(number("staged.misalignment"), 0.01);
  EXPECT_NEAR(number("rock.volume"), 14.9, 0.05 * 14.9);
  EXPECT_NEAR(CsvTable(file("zone_change.csv")).column("simulated_loss")[0], 14.9, 0.1 * 14.9);
  // The staged block in the vineyard has 8.87 m3, and the ground shows far under it.
  EXPECT_NEAR(CsvTable(file("zone_change.csv")).column("measured_gain")[2], 8.87, 0.05 * 8.87);
  EXPECT_THAT(read_text(file("change.ply")).substr(0, 200),
              HasSubstr("Sampled from a staged fall"));
  EXPECT_THAT(read_text(file("report.html")), HasSubstr("sampled from a staged fall"));
}

TEST_F(SurveyCommand, MeshesTongjiangForABlockToRestOn) {
  const auto cloud = outside_data("tongjiang/30_segmented_tongjiang_decim.ply");
  if (!cloud) GTEST_SKIP() << "needs https://github.com/libishm1/Frahan";
  ASSERT_EQ(scree({"survey", "mesh", *cloud, "-o", "mesh"}).status, 0);
  folder().write("case.toml", R"(
    run.duration = 20
    output.trajectories = 0.1
    terrain = [{file = "mesh/terrain.ply", ground = "rock"}]
    ground.rock = {friction = 1, rolling = 0.3}
    block = [{shape = "box", size = [1, 1, 0.4], density = 2600, position = [8, -8, -10.5]}])");
  const Results results = complete();
  EXPECT_EQ(results.blocks().texts("fate")[0], "stopped");
  // Between half its thickness and half its diagonal, so it is neither sunk in nor afloat.
  EXPECT_THAT(results.trajectories().column("height").back(),
              testing::AllOf(testing::Ge(0.2), testing::Le(0.74)));
}

TEST(SurveyValidation, FindsTheStagedFallAndItsJoints) {
  const ValidationTrial trial("survey");
  const Outcome outcome = trial.validate();
  ASSERT_EQ(outcome.status, 0) << outcome.out << outcome.err;
  EXPECT_THAT(trial.checks().texts("verdict"), Each("agrees"));
  // The zones share all the ground in front of the cliff.
  const std::vector<double> gains =
      CsvTable(trial.file("survey/case/zone_change.csv")).column("measured_gain");
  EXPECT_NEAR(gains[1] + gains[2], gains[0], 0.02 * gains[0]);
  EXPECT_THAT(read_text(trial.file("survey/case/report.html")),
              HasSubstr("Scanned and simulated volumes"));
}

}  // namespace
}  // namespace scree::test

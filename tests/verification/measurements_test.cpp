// The shipped validation cases. Each holds its own tolerances, so most need only not to miss.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <cmath>

#include "scree/tests/support/validation.hpp"

namespace scree::test {
namespace {

using testing::Each;
using testing::Ne;

constexpr const char* kNoAuthume =
    "The data are at github.com/richefeu/AuthumeQuarryRockfalls_Data-in-Brief";

void expect_no_miss(const ValidationTrial& trial, const Arguments& arguments = {}, int ranks = 1) {
  const Outcome outcome = trial.validate(arguments, ranks);
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  fmt::print("{}", outcome.out);
}

class ValidationCase : public testing::TestWithParam<std::string> {};

TEST_P(ValidationCase, DoesNotMiss) { expect_no_miss(ValidationTrial(GetParam())); }

INSTANTIATE_TEST_SUITE_P(Each, ValidationCase,
                         testing::Values("bui-collapse", "chant-sura", "ehime", "ploughing",
                                         "port-hills", "viroulet", "waking", "wang",
                                         "water-entry"));

TEST(Collapse, OfLowCylindersAndColumnsFollowsTheirLaws) {
  // The tall ones take minutes.
  for (const char* name : {"cylinder", "channel"}) {
    expect_no_miss(ValidationTrial(name),
                   {"variant.a2.slow=true", "variant.a3.slow=true", "variant.a6.slow=true"});
  }
}

TEST(BuiCollapse, MissesWithHalfTheFriction) {
  const ValidationTrial trial("bui-collapse");
  expect_no_miss(trial, {"grid.cell=0.005"});
  EXPECT_EQ(trial.validate({"--overwrite", "grid.cell=0.005", "material.bars.friction_angle=10.2"})
                .status,
            1);
  EXPECT_EQ(trial.verdict("toe"), "misses");
}

TEST(Authume, AgreesOnP1AndMissesWithHalfTheFriction) {
  if (!outside_data("authume")) GTEST_SKIP() << kNoAuthume;
  const ValidationTrial trial("authume");
  expect_no_miss(trial);
  EXPECT_THAT(trial.checks().texts("verdict"), Each(Ne("skipped")));
  EXPECT_EQ(trial.validate({"--overwrite", "ground.soft.friction=0.225"}).status, 1);
}

TEST(Tschamut, AgreesAndMissesOnSmoothGround) {
  if (!outside_data("tschamut")) GTEST_SKIP() << "The data are at doi:10.16904/envidat.34";
  const ValidationTrial trial("tschamut");
  expect_no_miss(trial);
  EXPECT_THAT(trial.checks().texts("verdict"), Each(Ne("skipped")));
  EXPECT_EQ(
      trial.validate({"--overwrite", "ground.meadow.roughness_slope=0", "ensemble.runs=50"}).status,
      1);
}

TEST(CubeTosses, EndWhereTheyWereMeasuredTo) {
  if (!outside_data("lab/cube_tosses"))
    GTEST_SKIP() << "The data are at github.com/DAIRLab/contact-nets";
  const Outcome outcome = run_command(
      {source_folder() / "scripts/validate-cube", "--program", program_path()}, source_folder());
  EXPECT_EQ(outcome.status, 0) << outcome.out << outcome.err;
}

TEST(Authume, P2DiffersOnlyInItsRelease) {
  const auto physics = [](const char* name) {
    std::string text = read_text(source_folder() / "cases/validation/authume" / name);
    text = text.substr(0, text.find("\n# The borders")).substr(text.find("[run]"));
    const std::size_t release = text.find("position =");
    return text.erase(release, text.find('\n', release) - release);
  };
  EXPECT_EQ(physics("p2.toml"), physics("case.toml"));
}

void expect_to_take_a_survey(const char* name, const char* ground) {
  const auto data = outside_data("authume");
  if (!data) GTEST_SKIP() << kNoAuthume;
  const ValidationTrial trial(name);
  const Outcome outcome =
      trial.validate({fmt::format("terrain=[{{file='{0}Blue_zone.stl', up='y', ground='{1}'}}, "
                                  "{{file='{0}Gray_zone.stl', up='y', ground='{1}'}}]",
                                  (*data / "Geometries/STL/DTM_").string(), ground),
                      "source.top.points=[[3, -370.38]]", "axis=[[0.32, -370.38], [100, -370.38]]",
                      fmt::format("observed.stops={{file='{}', columns=[1, 3], scale=[1, -1]}}",
                                  (*data / "EXP_endpoints/Endpoints_P1.txt").string()),
                      "reconstruction=false", "ensemble.runs=20"});
  ASSERT_LE(outcome.status, 1) << outcome.err;
  EXPECT_NE(trial.verdict("run-out"), "skipped");
  // The data's own figures.
  EXPECT_NEAR(trial.number("run-out", "target"), 40.7, 0.05);
  EXPECT_NEAR(trial.number("lateral", "target"), 6.9, 0.05);
  EXPECT_THAT(trial.checks().texts("reconstruction"), Each("0"));
}

TEST(Reconstruction, OfEhimeTakesASurvey) { expect_to_take_a_survey("ehime", "talus"); }
TEST(Reconstruction, OfPortHillsTakesASurvey) { expect_to_take_a_survey("port-hills", "loess"); }

TEST(SphereDrop, DepthFollowsTheLawAndRisesWithDensityAndFall) {
  const ValidationTrial trial("sphere-drop");
  expect_no_miss(trial);
  const std::vector<double> depths = trial.checks().column("simulated");
  for (int n = 0; n < 3; ++n) EXPECT_LT(depths.at(n), depths.at(n + 3));
  for (const int n : {0, 1, 3, 4}) EXPECT_LT(depths.at(n), depths.at(n + 1));
}

// Of a light sphere, five cells across.
double coarse_depth(Arguments settings) {
  const Trial trial(read_text(source_folder() / "cases/validation/sphere-drop/case.toml"));
  settings.insert(settings.begin(),
                  {"block.0.density=700", "run.duration=0.04", "grid.cell=0.005"});
  const CsvTable end = trial.complete(settings).blocks();
  EXPECT_LT(std::abs(end.column("vz")[0]), 0.02) << "it has not stopped";
  fmt::print("{:.1f} mm with {}\n", 1e3 * (0.0125 - end.column("z")[0]), settings.back());
  return 0.0125 - end.column("z")[0];
}

TEST(SphereDrop, DoesNotDependOnTheStep) {
  // The chosen step is 63 microseconds.
  EXPECT_NEAR(coarse_depth({"grid.step=1.58e-5"}) / coarse_depth({}), 1, 0.03);
}

}  // namespace
}  // namespace scree::test

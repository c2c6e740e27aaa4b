// How `scree element`, and a study of its tests, treat their files and bad input.
#include <fmt/format.h>
#include <gmock/gmock.h>

#include <numbers>

#include "scree/tests/support/element.hpp"

namespace scree::test {
namespace {

using testing::HasSubstr;

constexpr const char* kOneTest = R"([material.m]
density = 1600
young = 1e8
[[test]]
name = "a"
initial_stress = 100e3
strain = [0.01]
)";

TEST(ElementFile, RefusesBadInputByName) {
  const ElementTrial trial(kOneTest);
  for (const auto& [setting, complaint] : std::vector<std::pair<std::string, std::string>>{
           {"test.0.strain=[20]", "looks like per cent"},
           {"test.0.strain=[0]", "leaves the specimen as it starts"},
           {"test.0.stress=[1e5]", "test.0.strain applies only without `stress`"},
           {"test.0.cycles=3", "`cycles` needs two"},
           {"test.0.name=../a", "cannot name a file"},
           {"test.0.material=n", "no solid that deforms has that name"},
           {"test.0.draind=false", "drained"},
           {"test.0.k0=0.1", "fails under its initial stress"},
           {"material.m.fixed=true", "needs a solid that is not fixed"},
           {"material.m.young=100", "looks like a number in MPa"},
           {"material.m.dilatancy_angle=40", "at most the friction_angle"},
           {"run.duration=1", "this is a case to run"}}) {
    const Outcome outcome = trial.element({setting});
    EXPECT_EQ(outcome.status, 2) << setting;
    EXPECT_THAT(outcome.err, HasSubstr(complaint));
    EXPECT_FALSE(exists(trial.results().folder()));
  }
  EXPECT_THAT(trial.element({"test.0.initial_stress=100"}).err, HasSubstr("If kPa were meant"));
}

TEST(ElementFile, TakesTheMaterialsOfAnOrdinaryCaseAndChangesTheirKeys) {
  const ElementTrial trial(R"(materials_from = "slope.toml"
    test = [{ name = "a", initial_stress = 100e3, strain = [0.01] }])");
  trial.folder().write("slope.toml", R"(run = { duration = 1 }
    grid = { cell = 0.1 }
    material.m = { density = 1600, young = 1e8, friction_angle = 20 }
    fill = [{ material = "m", box = [[0, 0, 0], [1, 1, 1]] }])");
  trial.table();
  EXPECT_NEAR(trial.result("peak_friction_angle"), 20, 0.1);
  trial.table({"material.m.friction_angle=25"});
  EXPECT_NEAR(trial.result("peak_friction_angle"), 25, 0.1);
  EXPECT_NEAR(trial.result("initial_modulus"), 1e8, 1e6);
}

TEST(ElementFile, ReplacesOnlyItsOwnFilesAndDrawsItsReport) {
  const ElementTrial trial(kOneTest);
  trial.folder().write("out/b.csv", "the laboratory's\n");
  EXPECT_THAT(trial.element({"test.0.name=b"}).err, HasSubstr("would replace this file"));
  trial.table();
  EXPECT_THAT(trial.scree({"element", ".", "-o", "out"}).err, HasSubstr("Add --overwrite"));
  ASSERT_EQ(trial.element({"test.0.name=c"}).status, 0);
  EXPECT_FALSE(exists(trial.file("a.csv")));
  EXPECT_EQ(read_text(trial.file("b.csv")), "the laboratory's\n");
  ASSERT_EQ(trial.scree({"report", "out"}).status, 0);
  EXPECT_THAT(read_text(trial.file("report.html")), HasSubstr(R"(<figure id="tests-0">)"));
}

TEST(ElementFile, HasItsReferenceInTheManual) {
  EXPECT_EQ(Trial("").scree({"reference", "element"}).out,
            read_text(source_folder() / "docs/element-file.md"));
}

TEST(ElementStudy, TakesFiguresAndColumnsAsResults) {
  const ElementTrial trial(kOneTest, R"(
    results = ["test.a.peak_stress", "test.a.p.max"]
    vary = [{ key = "test.0.initial_stress", values = [50e3, 150e3] }])");
  const CsvTable samples = trial.finish_study({"--set", "test.0.strain=[0.02]"}, 2);
  // At 30 degrees, the axial stress reaches three times the cell's.
  EXPECT_NEAR(samples.column("test.a.peak_stress")[0], 100e3, 300);
  EXPECT_NEAR(samples.column("test.a.p.max")[1], 250e3, 300);
}

// Mud of 100 MPa and 50 kPa is loaded to 0.2 %, and unloaded to 0.1 %.
constexpr const char* kUnloadedMud = R"(
  material.m = { model = "bingham", density = 1600, young = 1e8 }
  test = [{ name = "a", initial_stress = 100e3, strain = [0.002, 0.001] }])";
constexpr const char* kFitOfYieldStress = R"(method = "calibrate"
  vary = [{ key = "material.m.yield_stress", range = [30e3, 90e3] }]
  observed = [{ name = "lab", curve = "lab.csv", of = "test.a.q" }])";

std::string mud_curve(const std::string& heading, const char* row, double per_strain,
                      double per_pascal) {
  const double strength = 50e3 * std::numbers::sqrt3;
  std::string text = heading;
  for (int n = 0; n <= 30; ++n) {
    const double strain = 1e-4 * (20 - std::abs(n - 20));
    const double q = n <= 20 ? std::min(1e8 * strain, strength) : strength - 1e4 * (n - 20);
    text += fmt::format(fmt::runtime(row), per_strain * strain, per_pascal * q);
  }
  return text;
}

TEST(ElementStudy, FitsACurveWithUnloadingInALaboratorysUnits) {
  const ElementTrial trial(kUnloadedMud, kFitOfYieldStress);
  std::string saved =
      mud_curve("\xEF\xBB\xBFstrain;q\r\n%;kPa\r\n", "{:.3f};{:.3f}\r\n", 100, 1e-3);
  std::ranges::replace(saved, '.', ',');
  for (const std::string& text : {mud_curve("strain [-],q\n", "{:.5f},{:.1f}\n", 1, 1), saved}) {
    trial.folder().write("lab.csv", text);
    trial.finish_study({"--overwrite"});
    EXPECT_NEAR(trial.number("fit.factors.0.value"), 50e3, 250);
    EXPECT_LT(trial.number("fit.observed.0.left_out.size"), 500);
  }
}

TEST(ElementStudy, RefusesACurveThatCannotBeOfItsTest) {
  const ElementTrial trial(kUnloadedMud, kFitOfYieldStress);
  const auto expect_refusal = [&](double per_strain, double per_pascal, const Arguments& arguments,
                                  const char* complaint) {
    trial.folder().write("lab.csv", mud_curve("strain,q\n", "{},{}\n", per_strain, per_pascal));
    const Outcome outcome = trial.study(arguments);
    EXPECT_EQ(outcome.status, 2);
    EXPECT_THAT(outcome.err, HasSubstr(complaint));
  };
  expect_refusal(100, 1, {}, "looks like a number in %");
  expect_refusal(1, 1e-3, {}, "looks like a number in kPa");
  expect_refusal(-1, 1, {}, "Check its sign");
  expect_refusal(1, 1, {"--set", "test.0.strain=[0.002]"}, "turns back more often");
  expect_refusal(1, 1, {"--set", "observed.0.of=test.a.shear_stress"}, "is no column of a test");
}

}  // namespace
}  // namespace scree::test

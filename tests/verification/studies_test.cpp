// Studies and calibrations whose answers are known, and the shipped ones.
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gmock/gmock.h>

#include <cmath>

#include "scree/tests/support/study.hpp"

namespace scree::test {
namespace {

// It stops after v² / (2 mu g).
constexpr const char* kSlidingTile = R"(
  run = { duration = 30, step = 0.02 }
  terrain = [{ profile = [[-1, 0], [99, 0]], width = 9 }]
  block = [{ shape = "box", size = [1, 1, 0.1], position = [0, 0, 0.05], velocity = [5, 0, 0] }]
  line = [{ name = "gate", line = [[1, -4], [1, 4]] }])";

TEST(StudyOfASlidingTile, GridFollowsTheClosedForm) {
  const CsvTable table = StudyTrial(kSlidingTile, R"(
    results = ["x.mean", "line.gate.speed.mean"]
    vary = [{ key = "ground.default.friction", name = "mu", range = [0.1, 0.9], log = true, steps = 3 },
            { key = "block.0.velocity.0", name = "v", values = [5, 8] }])")
                             .finish_study();
  EXPECT_THAT(table.column("mu"), testing::ElementsAre(0.1, 0.1, 0.3, 0.3, 0.9, 0.9));
  for (std::size_t row = 0; row < table.size(); ++row) {
    const double braking = 2 * 9.81 * table.column("mu")[row], v = table.column("v")[row];
    EXPECT_NEAR(table.column("x.mean")[row], v * v / braking, 2e-3);
    EXPECT_NEAR(table.column("line.gate.speed.mean")[row], std::sqrt(v * v - braking), 0.01);
  }
}

TEST(StudyOfASlidingTile, SobolIndicesAreThoseOfAProduct) {
  const StudyTrial trial(kSlidingTile, R"(
    method = "sobol"
    results = ["x.mean"]
    vary = [{ key = "block.0.velocity.0", range = [2, 6] },
            { key = "ground.default.friction", range = [0.2, 0.8] },
            { key = "block.0.density", range = [1000, 3000] }])");
  trial.finish_study({}, 2);
  // The squared coefficients of variation of v² and of 1 / mu.
  const double speed = (std::pow(6, 5) - 32) / 20 / std::pow(208.0 / 12, 2) - 1;
  const double friction = 1 / 0.16 / std::pow(std::log(4) / 0.6, 2) - 1;
  const double joint = speed * friction, all = speed + friction + joint;
  for (int k = 0; const double own : {speed, friction, 0.0}) {
    const auto index = [&](const char* kind) {
      return trial.number(fmt::format("results.0.indices.{}.{}.value", kind, k));
    };
    EXPECT_NEAR(index("first"), own / all, 0.02);
    EXPECT_NEAR(index("total"), own > 0 ? (own + joint) / all : 0, 0.02);
    ++k;
  }
}

void expect_recovered(const StudyTrial& trial, int factor, double truth, double widest) {
  const auto fitted = [&](const char* part) {
    return trial.number(fmt::format("fit.factors.{}.{}", factor, part));
  };
  std::printf("%g is fitted as %.4g (%.4g to %.4g)\n", truth, fitted("value"), fitted("low"),
              fitted("high"));
  EXPECT_LT(fitted("low"), truth);
  EXPECT_GT(fitted("high"), truth);
  EXPECT_LT(fitted("high") - fitted("low"), widest);
}

TEST(Calibration, RecoversFrictionAndSpeedFromClosedFormsAndDoubtsTheDensity) {
  // With a friction of 0.4 and 7 m/s.
  const double braking = 2 * 9.81 * 0.4;
  const StudyTrial trial(kSlidingTile,
                         fmt::format(R"(
    method = "calibrate"
    vary = [{{ key = "ground.default.friction", range = [0.1, 1] }},
            {{ key = "block.0.velocity.0", range = [5, 12] }},
            {{ key = "block.0.density", range = [1000, 3000] }}]
    observed = [
      {{ name = "stop", of = "x", values = {}, error = 0.02 }},
      {{ name = "gate", of = "line.gate.speed", values = {}, error = 0.02 }},
      {{ name = "moon", of = "x", values = {}, left_out = 1, set = "run.gravity=[0, 0, -1.62]" }}])",
                                     49 / braking, std::sqrt(49 - braking), 49 / (2 * 1.62 * 0.4)));
  const Outcome outcome = trial.study({"--set", "rounds=7"});
  expect_recovered(trial, 0, 0.4, 0.02);
  expect_recovered(trial, 1, 7, 0.2);
  EXPECT_THAT(outcome.err, testing::HasSubstr("block.0.density is not determined"));
  EXPECT_LT(trial.number("fit.observed.2.left_out.size"), 0.1);

  ASSERT_EQ(trial.scree({"run", "out/fitted.toml", "-o", "again"}).status, 0);
  const Results again(trial.folder().path() / "again");
  EXPECT_NEAR(again.blocks().column("x").at(0), 49 / braking, 0.02);
}

TEST(Calibration, CallsNoKeyDeterminedWhileTheDesignValuesAreNot) {
  const auto said = [](double error) {
    const StudyTrial trial(kSlidingTile, fmt::format(R"(
      method = "calibrate"
      results = "run_out.p95"
      vary = [{{ key = "ground.default.friction", range = [0.1, 1], log = true }}]
      observed = [{{ name = "stop", of = "x", values = 4, error = {}, set = "block.0.velocity.0=5" }}])",
                                                     error));
    return trial.study().out;
  };
  EXPECT_THAT(said(0.05), testing::HasSubstr("), determined"));
  EXPECT_THAT(said(0.7), testing::HasSubstr("), bounded, but too loosely for the design values"));
}

// The tiles' starts scatter evenly over 8 m, and only the stops beyond 6 m were mapped.
TEST(Calibration, CountsOnlyTheStopsInTheMappedArea) {
  const Trial field(kSlidingTile);
  const Arguments settings{"terrain.0.profile.0.0=-9", "terrain.0.width=12",   "line=[]",
                           "block.0.scatter=4",        "block.0.velocity.0=7", "ensemble.runs=600"};
  Arguments truth = settings;
  truth.insert(truth.end(), {"ground.default.friction=0.5", "run.seed=9"});
  const Results stops = field.complete(truth);
  const StudyTrial trial(kSlidingTile,
                         fmt::format(R"(
    method = "calibrate"
    set = ["{}"]
    vary = [{{ key = "ground.default.friction", range = [0.35, 0.7] }}]
    [[observed]]
    name = "stops"
    stops = "{}/blocks.csv"
    mapped = [[6, -9], [30, -9], [30, 9], [6, 9]])",
                                     fmt::join(settings, R"(", ")"), stops.folder().string()));
  EXPECT_THAT(trial.study().err, testing::HasSubstr("of the stops lie outside it"));
  expect_recovered(trial, 0, 0.5, 0.15);
}

std::string salas(const char* name) {
  return read_text(source_folder() / "cases/studies/sala" / name);
}

// The observations come from runs with other draws, as a field test's would.
TEST(Calibration, RecoversTheGroundFromScatteredStopsAndSpeedsOnTwoRanks) {
  const Trial field(salas("slope/case.toml"));
  const Results truth = field.complete({"ground.slope.restitution=0.3", "ground.slope.drag=0.12",
                                        "run.seed=99", "ensemble.runs=200"});
  const StudyTrial trial(
      salas("slope/case.toml"),
      fmt::format(R"(
    method = "calibrate"
    set = "ensemble.runs=300"
    rounds = 4
    vary = [{{ key = "ground.slope.restitution", range = [0, 0.6] }},
            {{ key = "ground.slope.drag", range = [0, 0.4] }}]
    observed = [{{ name = "stops", stops = "{0}/blocks.csv" }},
                {{ name = "speeds", of = "line.foot.speed", values = [{1}] }},
                {{ name = "heights", of = "line.foot.height", values = [{2}] }}])",
                  truth.folder().string(),
                  fmt::join(CsvTable(truth.folder() / "crossings.csv").column("speed"), ","),
                  fmt::join(CsvTable(truth.folder() / "crossings.csv").column("height"), ",")));
  trial.finish_study({}, 2);
  expect_recovered(trial, 0, 0.3, 0.2);
  expect_recovered(trial, 1, 0.12, 0.08);
  EXPECT_LT(trial.number("fit.observed.0.left_out.score"), 2.5);
}

TEST(Calibration, RecoversAFrictionAngleFromAProfileOfSand) {
  constexpr const char* kColumn = R"(
    run.duration = 0.6
    domain = { box = [[0, 0, 0], [0.8, 0.01, 0.3]], floor = "stick", plane_strain = true }
    grid.cell = 0.01
    material.sand = { density = 1500, young = 2e5 }
    fill = [{ material = "sand", box = [[0, 0, 0], [0.15, 0.01, 0.15]] }])";
  const std::vector<double> points =
      Trial(kColumn).complete({"material.sand.friction_angle=26"}).points("position");
  std::string profile = "x (cm);z (cm)\n";
  for (int x = 2; x <= 30; x += 2) {
    double top = 0;
    for (std::size_t n = 0; n < points.size(); n += 3) {
      if (std::abs(100 * points[n] - x) < 0.5) top = std::max(top, 100 * points[n + 2] + 0.25);
    }
    profile += fmt::format("{};{}\n", x, top);
  }
  const StudyTrial trial(kColumn, R"(
    method = "calibrate"
    rounds = 3
    samples = 6
    vary = [{ key = "material.sand.friction_angle", range = [15, 45] }]
    observed = [{ name = "heap", profile = "heap.csv", error = 0.002 }])");
  trial.folder().write("heap.csv", profile);
  trial.finish_study();
  expect_recovered(trial, 0, 26, 3);
  // The points stand 5 mm apart.
  EXPECT_LT(trial.number("fit.observed.0.left_out.size"), 0.005);
}

CsvTable salas_study(const char* name) {
  const StudyTrial trial("", "");
  const Outcome outcome =
      trial.scree({"study", source_folder() / "cases/studies/sala" / name, "-o", "out", "-n", "2"});
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  return trial.samples();
}

// Beyond the 95 % intervals of both rows.
bool exceeds(const CsvTable& table, const std::string& result, int row, int other) {
  return table.column(result + "_low").at(row) > table.column(result + "_high").at(other);
}

TEST(SalasStudyOnRanks, ShowsWhatSalaFoundOfDragAndOrientation) {
  const CsvTable drag = salas_study("drag.toml");
  for (const int row : {1, 4, 7}) EXPECT_TRUE(exceeds(drag, "x.mean", row, row + 3));
  const CsvTable turned = salas_study("orientation.toml");
  EXPECT_TRUE(exceeds(turned, "x.mean", 8, 6)) << "A plate runs farther as a wheel";
  EXPECT_FALSE(exceeds(turned, "x.mean", 2, 0) || exceeds(turned, "x.mean", 0, 2));
}

TEST(SalasStudyOnRanks, ASharpCubeSlidesAsCoulombSaysAndABevelledOneRolls) {
  const CsvTable table = salas_study("rolling.toml");
  const std::vector<double> friction = table.column("friction");
  for (std::size_t row = 0; row < table.size(); row += 2) {
    EXPECT_EQ(table.column("line.foot.reached")[row + 1] > 0.5, friction[row] < 16.78 / 20);
    // Its face is half as wide as it is high.
    EXPECT_EQ(table.column("line.foot.spin.mean")[row] > 10, friction[row] >= 0.5);
  }
}

}  // namespace
}  // namespace scree::test

// Element tests against the closed forms of soil mechanics.
#include "scree/tests/support/element.hpp"

#include <gmock/gmock.h>

#include <cmath>
#include <numbers>

namespace scree::test {
namespace {

using testing::DoubleNear;
using testing::Each;
using testing::HasSubstr;

constexpr double kCell = 100e3;  // Pa

// The material "m" and the test "a", from a stress of 100 kPa.
std::string specimen(const std::string& material, const std::string& test) {
  return "[material.m]\ndensity = 1600\n" + material +
         "\n[[test]]\nname = 'a'\ninitial_stress = 100e3\n" + test;
}

double sine_of(double degrees) { return std::sin(degrees * std::numbers::pi / 180); }

TEST(ElementTest, SandAndSoilFailAsMohrCoulombInCompressionAndExtension) {
  const double sine = sine_of(35), held = 2 * (kCell * sine + 10e3 * std::sqrt(1 - sine * sine));
  for (const std::string model : {"model = 'sand'", "model = 'soil'\nyield_pressure = 1e7"}) {
    SCOPED_TRACE(model);
    const ElementTrial trial(
        specimen(model + "\nyoung = 2e8\nfriction_angle = 35\ncohesion = 10e3", "strain = [0.02]"));
    EXPECT_THAT(trial.table().column("radial_stress"), Each(DoubleNear(kCell, 1e-3)));
    EXPECT_NEAR(trial.result("peak_stress") / (held / (1 - sine)), 1, 0.003);
    EXPECT_NEAR(trial.result("initial_modulus") / 2e8, 1, 0.003);
    EXPECT_NEAR(trial.result("last_strain"), 0.02, 1e-10);
    trial.table({"test.0.strain=[-0.02]"});
    EXPECT_NEAR(trial.result("peak_stress") / (-held / (1 + sine)), 1, 0.003);
  }
}

TEST(ElementTest, SandDilatesAtItsAngle) {
  const ElementTrial trial(
      specimen("young = 1e8\nfriction_angle = 40\ndilatancy_angle = 12", "strain = [0.02, 0.05]"));
  const CsvTable table = trial.table();
  const std::vector<double> axial = table.column("axial_strain"),
                            volume = table.column("volumetric_strain");
  const std::size_t late = table.size() - 50;
  const double slope = std::log((1 - volume.back()) / (1 - volume[late])) /
                       std::log((1 - axial.back()) / (1 - axial[late]));
  EXPECT_NEAR(slope, -2 * sine_of(12) / (1 - sine_of(12)), 0.003);
  EXPECT_NEAR(trial.result("dilatancy_angle"), 12, 0.1);
  EXPECT_NEAR(trial.result("peak_friction_angle"), 40, 0.1);
  EXPECT_NEAR(table.column("void_ratio").back(), 2650.0 / 1600 * (1 - volume.back()) - 1, 1e-12);

  const CsvTable sheared = trial.table({"test.0.kind=simple-shear"});
  EXPECT_THAT(sheared.column("axial_stress"), Each(DoubleNear(kCell, 1e-3)));
  EXPECT_NEAR(trial.result("dilatancy_angle"), 12, 0.5);
}

// In steady shear without dilation, the axes of stress lie at 45 degrees.
TEST(ElementTest, SimpleShearEndsAtTheSineOfTheFrictionAngleAndFeelsTheRate) {
  const ElementTrial trial(specimen("young = 1e8\nmatch = 'plane-strain'\nfast_friction_angle = 40",
                                    "kind = 'simple-shear'\nstrain = [0.1]"));
  trial.table();
  EXPECT_NEAR(trial.result("last_stress") / kCell, sine_of(30), 0.002);
  const double inertial = 1000 * 1e-3 / std::sqrt(kCell / 2650);
  trial.table({"test.0.rate=1000"});
  EXPECT_NEAR(trial.result("last_stress") / kCell,
              std::lerp(sine_of(30), sine_of(40), inertial / (inertial + 0.3)), 0.002);
}

TEST(ElementTest, OedometerGivesTheElasticAndTheActiveRatioOfStresses) {
  const std::string test = "kind = 'oedometer'\nstress = [400e3, 100e3]";
  const ElementTrial elastic(specimen("model = 'elastic'\nyoung = 1e9\npoisson = 0.25", test));
  const CsvTable table = elastic.table();
  EXPECT_NEAR(elastic.result("k0"), 0.25 / 0.75, 1e-9);
  EXPECT_NEAR(elastic.result("initial_modulus") / 1.2e9, 1, 0.001);
  EXPECT_NEAR(std::ranges::max(table.column("axial_stress")), 400e3, 1e-3);
  EXPECT_NEAR(table.column("axial_strain").back(), 0, 1e-10);

  const ElementTrial sand(specimen("young = 1e9\npoisson = 0.05", test));
  sand.table();
  EXPECT_NEAR(sand.result("k0"), (1 - sine_of(30)) / (1 + sine_of(30)), 0.001);
}

constexpr const char* kClay = R"(model = "cam-clay"
  young = 3e8
  critical_stress_ratio = 1.2
  lambda_star = 0.1
  kappa_star = 0.02)";

TEST(ElementTest, CamClayHasItsUndrainedStrengthAndPorePressure) {
  const ElementTrial trial(specimen(kClay, "drained = false\nstrain = [0.2]"));
  for (const double overconsolidation : {1.0, 2.0, 6.0}) {
    const CsvTable table =
        trial.table({"material.m.preconsolidation=" + std::to_string(overconsolidation * kCell)});
    const double p = kCell * std::pow(overconsolidation / 2, 0.8), q = 1.2 * p;
    EXPECT_NEAR(table.column("q").back() / q, 1, 0.002);
    EXPECT_NEAR(table.column("excess_pore_pressure").back(), kCell + q / 3 - p, 0.002 * q);
    EXPECT_THAT(table.column("volumetric_strain"), Each(DoubleNear(0, 1e-10)));
  }
}

// The law is in Kirchhoff's pressure, which is p times the volume over the first volume.
TEST(ElementTest, CamClayFollowsItsLinesOfCompressionAndSwelling) {
  const CsvTable table =
      ElementTrial(specimen(kClay, "kind = 'isotropic'\nstress = [800e3, 200e3]")).table();
  const std::vector<double> p = table.column("p"), strain = table.column("volumetric_strain");
  const auto slope = [&](std::size_t from, std::size_t to) {
    const double shrunk = (1 - strain[to]) / (1 - strain[from]);
    return -std::log(shrunk) / std::log(shrunk * p[to] / p[from]);
  };
  const std::size_t top = std::ranges::max_element(p) - p.begin();
  EXPECT_NEAR(slope(0, top), 0.1, 1e-4);
  EXPECT_NEAR(slope(top, p.size() - 1), 0.02, 1e-4);
}

TEST(ElementTest, DenseClaySoftensToItsCriticalStateWhileTheCellPressureHolds) {
  const ElementTrial trial(
      specimen(std::string(kClay) + "\npreconsolidation = 1e6", "strain = [0.6]"));
  EXPECT_THAT(trial.table().column("radial_stress"), Each(DoubleNear(kCell, 1e-3)));
  const double critical = 3 * 1.2 * kCell / (3 - 1.2);
  EXPECT_GT(trial.result("peak_stress"), 2 * critical);
  EXPECT_NEAR(trial.result("last_stress") / critical, 1, 0.01);
}

TEST(ElementTest, SoilIsConsolidatedBeyondItsCap) {
  const ElementTrial trial(specimen("model = 'soil'\nyoung = 1e9\nyield_pressure = 20e3",
                                    "kind = 'isotropic'\nstress = [101e3]"));
  const CsvTable table = trial.table();
  const double volume = (1 + table.column("void_ratio").front()) * 1600 / 2650;
  EXPECT_NEAR(table.column("p").front(), kCell, 0.1);
  EXPECT_NEAR(-std::log(volume), 0.06 * std::log(volume * kCell / 20e3), 5e-4);
}

TEST(ElementTest, ElasticLoopsCloseAndPlasticOnesHaveTheirArea) {
  const std::string moduli = "young = 2.6e7\npoisson = 0.3\n";
  const ElementTrial elastic(specimen("model = 'elastic'\n" + moduli,
                                      "drained = false\nstress = [30e3, -30e3, 0]\ncycles = 5"));
  const CsvTable table = elastic.table();
  EXPECT_NEAR(elastic.result("secant_modulus") / 3e7, 1, 0.001);
  EXPECT_NEAR(elastic.result("damping_ratio"), 0, 1e-5);
  EXPECT_NEAR(std::ranges::max(table.column("excess_pore_pressure")), 10e3, 1);
  EXPECT_NEAR(table.column("axial_strain").back(), 0, 1e-9);
  EXPECT_EQ(table.column("cycle").back(), 5);

  // It yields at a quarter of the amplitude.
  const ElementTrial mud(specimen("model = 'bingham'\nyield_stress = 10e3\n" + moduli,
                                  "kind = 'simple-shear'\nstrain = [0.004, -0.004]\ncycles = 3"));
  mud.table();
  EXPECT_NEAR(mud.result("secant_modulus") / (10e3 / 0.004), 1, 0.002);
  EXPECT_NEAR(mud.result("damping_ratio"), 2 / std::numbers::pi * 0.75, 0.005);
  mud.table({"material.m.plastic_viscosity=100", "test.0.rate=20"});
  EXPECT_NEAR(std::abs(mud.result("peak_stress")), 10e3 + 100 * 20, 20);
}

constexpr const char* kLooseSand = "porosity = 0.45\ndilatancy = 4";

TEST(ElementTest, LooseSandLiquefiesUnderStrainAndCollapsesUnderStress) {
  const ElementTrial cyclic(specimen(
      kLooseSand, "kind = 'simple-shear'\ndrained = false\nstrain = [0.02, -0.02]\ncycles = 10"));
  const CsvTable table = cyclic.table();
  EXPECT_NEAR(table.column("pore_pressure_ratio").back(), 1, 1e-3);
  EXPECT_LT(cyclic.result("cycles_to_liquefaction"), 10);
  EXPECT_EQ(cyclic.result("cycles"), 10);

  const ElementTrial loaded(
      specimen(kLooseSand, "drained = false\nstress = [150e3]\nstrain_limit = 0.25"));
  const CsvTable collapse = loaded.table();
  EXPECT_THAT(read_text(loaded.file("element.json")), HasSubstr(R"("status": "strain_limit")"));
  EXPECT_NEAR(collapse.column("axial_strain").back(), 0.25, 1e-9);
  EXPECT_NEAR(collapse.column("excess_pore_pressure").back(), kCell, 100);
}

// The curves are a closed form with noise, which cases/studies/triaxial/make_curves.py wrote.
TEST(ElementTest, StudyRecoversTheSandOfTheSyntheticCurves) {
  const ElementTrial trial("");
  const Outcome outcome =
      trial.scree({"study", source_folder() / "cases/studies/triaxial", "-o", "out", "-n", "1"});
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_EQ(outcome.err, "");
  EXPECT_NEAR(trial.number("fit.factors.0.value") / 40e6, 1, 0.05);
  EXPECT_NEAR(trial.number("fit.factors.1.value"), 0.25, 0.03);
  EXPECT_NEAR(trial.number("fit.factors.2.value"), 38, 0.5);
  EXPECT_NEAR(trial.number("fit.factors.3.value"), 10, 0.5);
  EXPECT_EQ(trial.scree({"element", "out/fitted.toml", "-o", "again"}).status, 0);
}

}  // namespace
}  // namespace scree::test

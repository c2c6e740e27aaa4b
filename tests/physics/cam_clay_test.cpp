// Triaxial tests of Modified Cam-Clay against their closed forms (Muir Wood 1990). Compression is
// positive here. Relations between stresses and volume hold at any step, to 1e-6. The shear strain
// is an integral of the flow rule, which backward Euler must meet to 1 %.
#include "scree/physics/materials/cam_clay.hpp"

#include <gtest/gtest.h>

namespace scree {
namespace {

constexpr double kM = 0.9, kLambda = 0.09, kKappa = 0.015, kStart = 100e3;
constexpr double kPlasticShare = (kLambda - kKappa) / kLambda;

struct Triaxial {
  ModifiedCamClay law;
  ModifiedCamClay::State state;
  double volume_strain = 0, shear_strain = 0;

  explicit Triaxial(double overconsolidation)
      : law(CamClay{{{.young = 5e7}}, kM, kLambda, kKappa, overconsolidation * kStart}.law({})) {
    law.initialise(state, isotropic(-kStart));
  }

  double p() const { return -trace(law.stress(state)) / 3; }
  double q() const { return law.stress(state).xx - law.stress(state).zz; }
  double eta() const { return q() / p(); }
  double plastic_shear() const { return shear_strain - q() / (3 * law.elasticity.shear); }

  void strain(double axial, double radial) {
    state.strain = state.strain - Sym3{radial, radial, axial};
    state = law.return_map(state, {});
    volume_strain += axial + 2 * radial;
    shear_strain += 2 * (axial - radial) / 3;
  }
  // Finds the radial strain that keeps the cell's pressure, by bisection.
  void strain_drained(double axial) {
    double least = -axial, most = axial;
    for (int n = 0; n < 36; ++n) {
      Triaxial tried = *this;
      tried.strain(axial, (least + most) / 2);
      (-law.stress(tried.state).xx > kStart ? most : least) = (least + most) / 2;
    }
    strain(axial, (least + most) / 2);
  }
};

// The integral of 4 eta^2 / (M^4 - eta^4).
double flow_integral(double eta) { return 2 / kM * (std::atanh(eta / kM) - std::atan(eta / kM)); }

TEST(CamClay, FollowsItsUndrainedPathToTheCriticalState) {
  Triaxial test(1);
  while (test.shear_strain < 0.15) {
    test.strain(2e-6, -1e-6);
    const double eta = test.eta();
    ASSERT_NEAR(test.p() / kStart, pow(1 + square(eta / kM), -kPlasticShare), 1e-6);
    if (eta < 0.5 * kM || eta > 0.95 * kM) continue;
    ASSERT_NEAR(test.plastic_shear() / (kKappa * kPlasticShare * flow_integral(eta)), 1, 0.01);
  }
  EXPECT_NEAR(test.q() / (kM * kStart * pow(0.5, kPlasticShare)), 1, 1e-3);
}

TEST(CamClay, OverconsolidatedIsElasticUntilItYieldsAndThenGainsPressure) {
  Triaxial test(8);
  while (test.q() < 0.99 * kM * kStart * sqrt(7.0)) test.strain(1e-5, -0.5e-5);
  EXPECT_NEAR(test.p() / kStart, 1, 1e-6);
  while (test.shear_strain < 0.2) test.strain(1e-4, -0.5e-4);
  EXPECT_NEAR(test.p() / (kStart * pow(4, kPlasticShare)), 1, 1e-3);
  EXPECT_NEAR(test.eta() / kM, 1, 1e-3);
}

TEST(CamClay, FollowsItsDrainedPathToTheCriticalState) {
  Triaxial test(1);
  while (test.shear_strain < 1.5) {
    test.strain_drained(test.eta() < 0.95 * kM ? 5e-5 : 2e-3);
    const double p = test.p(), eta = test.eta(), pc = p * (1 + square(eta / kM));
    ASSERT_NEAR(test.q() / kStart, 3 * (p / kStart - 1), 1e-6);
    ASSERT_NEAR(test.volume_strain,
                kKappa * log(p / kStart) + (kLambda - kKappa) * log(pc / kStart), 1e-6);
    if (eta < 0.5 * kM || eta > 0.95 * kM) continue;
    // The integral of 2 eta / ((M^2 - eta^2) (3 - eta)), by partial fractions.
    const double by_pressure = -log(1 - eta / kM) / (3 - kM) - log(1 + eta / kM) / (3 + kM) +
                               6 * log(1 - eta / 3) / (9 - square(kM));
    ASSERT_NEAR(test.plastic_shear() / ((kLambda - kKappa) * (by_pressure + flow_integral(eta))), 1,
                0.01);
  }
  EXPECT_NEAR(test.q() / (3 * kM * kStart / (3 - kM)), 1, 1e-3);
}

TEST(CamClay, BearsNoTensionAndRemembersTheVolumeThatItGained) {
  Triaxial test(1);
  for (int n = 0; n < 300; ++n) test.strain(-2e-3, -1e-3);
  EXPECT_NEAR(test.p() / kStart, 0, 1e-6);
  EXPECT_NEAR(test.q() / kStart, 0, 1e-6);
  for (int n = 0; n < 400; ++n) test.strain(1e-3, 1e-3);
  EXPECT_NEAR(test.p() / kStart, 1, 1e-6);
}

}  // namespace
}  // namespace scree

#include <gtest/gtest.h>

#include "scree/physics/materials/soil.hpp"

namespace scree {
namespace {

constexpr LawInputs kDry{.density = 1500};

Soil loam() {
  Soil soil;
  soil.young = 1e8;
  soil.yield_pressure = 1e5;
  return soil;
}

struct Sample {
  MatsuokaNakai law;
  MatsuokaNakai::State state;

  double compaction() const { return -state.plastic_volume_strain; }
  Sym3 deform(Vec3 stretch, int times) {
    for (int n = 0; n < times; ++n) {
      state.strain = strain_after(state.strain, diagonal(stretch));
      state = law.return_map(state, {});
    }
    return law.stress(state);
  }
};

// From the least and the greatest principal stress, after shear at constant volume.
double shown_angle(double angle, Vec3 stretch) {
  Soil material = loam();
  material.friction_angle = angle;
  const Sym3 stress = Sample{material.law(kDry), {isotropic(-1e-4)}}.deform(1e-6 * stretch, 4000);
  return std::asin(fabs((stress.zz - stress.xx) / (stress.zz + stress.xx))) / radians(1);
}

TEST(MatsuokaNakai, ShowsItsAngleInTriaxialCompressionAndExtension) {
  for (const double angle : {5, 20, 30, 45, 60}) {
    EXPECT_NEAR(shown_angle(angle, {0.5, 0.5, -1}), angle, 0.01);
    EXPECT_NEAR(shown_angle(angle, {-0.5, -0.5, 1}), angle, 0.01);
  }
}

// With the middle stress at the mean, I1 I2 / I3 = (9 - 3 sin^2) / cos^2 of the angle shown.
TEST(MatsuokaNakai, IsOnMatsuokaAndNakaisSurfaceInPlaneStrain) {
  const double shown = shown_angle(30, {1, 0, -1}), sine = std::sin(radians(shown));
  EXPECT_NEAR((9 - 3 * square(sine)) / (1 - square(sine)), 9 + 8.0 / 3, 1e-3);
  EXPECT_NEAR(shown, 33.7, 0.1);
}

TEST(MatsuokaNakai, CompactsAlongItsLineAndStaysCompacted) {
  Sample sample{loam().law(kDry)};
  for (int stage = 0; stage < 4; ++stage) {
    const double pressure = -trace(sample.deform(uniform(-1e-3), 20)) / 3;
    EXPECT_NEAR(log(pressure / 1e5), sample.compaction() / 0.06, 1e-3);
    EXPECT_NEAR(sample.compaction() + pressure / sample.law.elasticity.bulk, 0.06 * (stage + 1),
                2e-4);
  }
  const double before = sample.compaction();
  EXPECT_EQ(trace(sample.deform(uniform(1e-3), 30)), 0);
  EXPECT_EQ(sample.compaction(), before);
}

TEST(MatsuokaNakai, LosesNoMoreThanItsAirAndGainsNoFrictionAfterThat) {
  Soil wet = loam();
  wet.moisture = 0.25;
  Sample sample{wet.law(kDry)};
  sample.deform(uniform(-1e-4), 300);
  const double air = 1 - 1500 / 2650.0 - 0.375;
  EXPECT_NEAR(1 - exp(-sample.compaction()), air, 1e-12);
  const Sym3 stress = sample.deform({0.5e-5, 0.5e-5, -1e-5}, 2000);
  // At 30 degrees, the deviator is 1.2 times the pressure that the grains bear.
  EXPECT_NEAR((stress.xx - stress.zz) / (1e5 * pow(1 - air, -1 / 0.06)), 1.2, 1e-3);
}

TEST(MatsuokaNakai, IsWeakerAndHeavierWhenWetterThanTested) {
  Soil wet = loam();
  wet.cohesion = 4e4, wet.tested_moisture = 0.1, wet.moisture = 0.18;
  EXPECT_NEAR(wet.law(kDry).intercept, 1e4, 1e-6);
  EXPECT_NEAR(wet.law(kDry).cap(0), 2.5e4, 1e-6);
  EXPECT_NEAR(wet.moist_density(1500), 1770, 1e-9);
}

TEST(MatsuokaNakai, BearsItsWeightOnASlopeWithoutYielding) {
  const MatsuokaNakai law = loam().law(kDry);
  for (const double angle : {0, 15, 28}) {
    const Vec3 normal{0.6 * std::sin(radians(angle)), 0.8 * std::sin(radians(angle)),
                      std::cos(radians(angle))};
    const Sym3 stress = law.stress_in_slope(2e4, normal);
    EXPECT_LT(norm(stress * normal - Vec3{0, 0, -2e4 * normal.z}), 1e-8);

    const Sym3 strain = law.elasticity.strain(stress);
    EXPECT_LT(sqrt(norm_squared(law.return_map({strain}, {}).strain - strain)), 1e-15) << angle;
  }
}

}  // namespace
}  // namespace scree

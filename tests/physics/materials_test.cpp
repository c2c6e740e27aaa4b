#include <gtest/gtest.h>

#include "scree/physics/materials/list.hpp"

namespace scree {
namespace {

double distance(const Sym3& a, const Sym3& b) { return std::sqrt(norm_squared(a - b)); }

// Applies a small deformation many times.
template <class Law>
auto deformed(const Law& law, typename Law::State state, const Mat3& change, int times,
              double dt = 1) {
  for (int n = 0; n < times; ++n) {
    const double share = law.stiffness_share(state.strain);
    state.strain = strain_after(state.strain, change, share);
    state = law.return_map(state, {dt, (1 / dt) * change, share});
  }
  return state;
}

// The law that the sand's keys choose, which must be of this type.
template <class Law>
Law law_of(Sand sand) {
  if (!sand.stiffening_pressure) sand.young = 1e8;
  std::optional<Law> found;
  sand.law({.density = 1500}).visit([&]<class Chosen>(const Chosen& law) {
    if constexpr (std::is_same_v<Chosen, Law>) found = law;
  });
  return found.value();
}

DruckerPrager sand(double angle, MohrCoulombMatch match = MohrCoulombMatch::kPlaneStrain,
                   double cohesion = 0) {
  Sand model;
  model.friction_angle = angle;
  model.cohesion = cohesion;
  model.match = match;
  return law_of<DruckerPrager>(model);
}

TEST(Hencky, LargeSimpleShearHasTheExactLogarithm) {
  // For a shear g, the principal strains are +-asinh(g / 2), at tan(2 angle) = 2 / g.
  const double shear = 1, size = std::asinh(shear / 2), twice_angle = std::atan(2 / shear);
  const Sym3 exact{size * std::cos(twice_angle), -size * std::cos(twice_angle), 0,
                   size * std::sin(twice_angle)};
  const auto state = deformed(HenckyElastic{}, {}, {{0, shear / 5000, 0}, {}, {}}, 5000);
  EXPECT_LT(distance(state.strain, exact), 1e-3 * size);
}

TEST(Hencky, StretchesAddTheirLogarithms) {
  const auto state = deformed(HenckyElastic{}, {}, diagonal({1e-3, -2e-3, 0}), 400);
  EXPECT_LT(distance(state.strain, {400 * std::log1p(1e-3), 400 * std::log1p(-2e-3)}), 1e-5);
}

TEST(Hencky, RotationOnlyTurnsTheStrain) {
  const Sym3 strain{0.1, -0.2, 0.05, 0.03, -0.07, 0.02};
  const Mat3 small = rotation_matrix({std::cos(5e-4), std::sin(5e-4) * unit(Vec3{1, 2, 3})});
  const Mat3 whole = rotation_matrix({std::cos(0.5), std::sin(0.5) * unit(Vec3{1, 2, 3})});
  const auto state = deformed(HenckyElastic{}, {strain}, small - identity(), 1000);
  EXPECT_LT(distance(state.strain, upper(whole * full(strain) * transpose(whole))), 1e-6);
}

// The friction angle that the stress shows, for principal axes x and z.
double shown_angle(const auto& law, const Mat3& change) {
  const Sym3 stress = law.elasticity.stress(deformed(law, {isotropic(-1e-4)}, change, 3000).strain);
  return std::asin((stress.zz - stress.xx) / (stress.zz + stress.xx)) * 180 / kPi;
}

TEST(DruckerPrager, ShowsItsAngleInTheTestThatItIsMatchedTo) {
  const Mat3 plane = diagonal({1e-6, 0, -1e-6}), triaxial = diagonal({0.5e-6, 0.5e-6, -1e-6});
  EXPECT_NEAR(shown_angle(sand(30), plane), 30, 0.01);
  EXPECT_NEAR(shown_angle(sand(30, MohrCoulombMatch::kTriaxial), triaxial), 30, 0.01);
}

TEST(DruckerPrager, CohesionIsItsShearStrengthWithoutPressure) {
  for (const double angle : {0.0, 30.0}) {
    const DruckerPrager law = sand(angle, MohrCoulombMatch::kPlaneStrain, 2000);
    const Sym3 stress =
        law.elasticity.stress(deformed(law, {}, {{0, 1e-7, 0}, {}, {}}, 2000).strain);
    EXPECT_NEAR(stress.xy, 2000 * std::cos(radians(angle)), 0.1);
  }
}

TEST(DruckerPrager, BearsNoLoadUntilTheVolumeGainedIsLostAgain) {
  const DruckerPrager law = sand(30);
  const Mat3 swell = diagonal(uniform(1e-3)), shrink = diagonal(uniform(1 / (1 + 1e-3) - 1));
  const auto apart = deformed(law, {}, swell, 100);
  EXPECT_EQ(trace(law.stress(apart)), 0);
  EXPECT_EQ(trace(law.stress(deformed(law, apart, shrink, 99))), 0);
  EXPECT_NEAR(trace(deformed(law, apart, shrink, 101).strain), -3e-3, 1e-5);
}

TEST(Bingham, SteadyShearTakesItsYieldStressAndAViscousOne) {
  const BinghamLaw law = Bingham{{.young = 1e7}, 400, 30}.law({.density = 1800});
  const auto stress_after = [&](double shear, double rate, int steps) {
    const Mat3 change{{0, shear / steps, 0}, {}, {}};
    return law.elasticity.stress(deformed(law, {}, change, steps, shear / steps / rate).strain).xy;
  };
  EXPECT_NEAR(stress_after(5e-5, 1, 100), 5e-5 * law.elasticity.shear, 1e-3);
  for (const int steps : {100, 10'000}) {
    for (const double rate : {0.1, 50.0})
      EXPECT_NEAR(stress_after(0.02, rate, steps), 400 + 30 * rate, 0.1);
  }
}

TEST(MohrCoulomb, ShowsItsAngleInCompressionExtensionAndPlaneStrain) {
  for (const double angle : {15, 30, 45}) {
    Sand model;
    model.friction_angle = angle;
    for (const double middle : {1.0, -1.0, 0.0, 0.4}) {
      const Mat3 change = 1e-6 * diagonal({1 - middle / 3, 2 * middle / 3, -1 - middle / 3});
      EXPECT_NEAR(shown_angle(law_of<MohrCoulomb>(model), change), angle, 0.1) << middle;
    }
  }
}

// Compresses along z, at a constant stress on the sides.
template <class Law>
auto triaxial(const Law& law, double confining, double shortening) {
  constexpr int kSteps = 20'000;
  typename Law::State state{};
  law.initialise(state, isotropic(-confining));
  const double axial = -shortening / kSteps;
  for (int n = 0; n < kSteps; ++n) {
    const auto after = [&](double side) {
      return deformed(law, state, diagonal({side, side, axial}), 1);
    };
    double low = 0, high = -3 * axial;
    for (int halving = 0; halving < 30; ++halving)
      (law.stress(after((low + high) / 2)).xx < -confining ? low : high) = (low + high) / 2;
    state = after(low);
  }
  return state;
}

TEST(MohrCoulomb, HasItsTriaxialStrengthWithCohesionHoweverSoft) {
  for (const double stiffening : {0.0, 5e5}) {
    Sand model;
    model.friction_angle = 35, model.cohesion = 2e4, model.stiffening_pressure = stiffening;
    const auto law = law_of<MohrCoulomb>(model);
    const double root = std::tan(radians(45 + 35 / 2.0));
    EXPECT_NEAR(-law.stress(triaxial(law, 1e3, 0.02)).zz, 1e3 * square(root) + 2 * 2e4 * root, 400);
  }
}

TEST(MohrCoulomb, StiffensWithTheRootOfThePressureAndStoresItsWork) {
  Sand model;
  model.stiffening_pressure = 5e5;
  const auto law = law_of<MohrCoulomb>(model);
  const double bulk = 1e8 / (3 * (1 - 2 * 0.3));
  MohrCoulomb::State state{};
  double work = 0;
  for (const double pressure : {2e4, 1e5, 4e5, 1e6}) {
    double before = 0;
    while (-law.stress(state).xx < pressure) {
      before = -law.stress(state).xx;
      state = deformed(law, state, diagonal(uniform(-1e-7)), 1);
      work += 3e-7 * before;
    }
    const double tangent = (-law.stress(state).xx - before) / 3e-7;
    EXPECT_NEAR(tangent / bulk, std::sqrt(min(pressure / 5e5, 1.0)), 0.005);
    EXPECT_NEAR(law.energy(state) / work, 1, 0.005);
  }
}

TEST(DilatantSand, ExpandsAtItsAngleUpToItsLimitWithoutMoreFriction) {
  Sand model;
  model.friction_angle = 38, model.dilatancy_angle = 10, model.dilatancy_limit = 0.05;
  const auto law = law_of<DilatantSand>(model);
  const auto early = triaxial(law, 1e4, 0.02), late = triaxial(law, 1e4, 0.06);
  const double sine = std::sin(radians(10));
  EXPECT_NEAR(
      (late.plastic_volume_strain - early.plastic_volume_strain) / 0.04 / (2 * sine / (1 - sine)),
      1, 0.07);
  EXPECT_NEAR(-law.stress(late).zz / 1e4, square(std::tan(radians(45 + 19))), 0.02);
  EXPECT_NEAR(triaxial(law, 1e4, 0.4).plastic_volume_strain, 0.05, 1e-3);
}

TEST(MuIRheology, SteadyShearFollowsMuOfI) {
  Sand model;
  model.friction_angle = 21;
  model.fast_friction_angle = 33;
  model.grain_size = 2e-3;
  const auto law = law_of<MuIRheology>(model);
  for (const double rate : {1.0, 100.0, 3000.0}) {
    const double dt = 1e-7 / rate;
    const Sym3 stress = law.elasticity.stress(
        deformed(law, {isotropic(-1e-5)}, {{0, rate * dt, 0}, {}, {}}, 2000, dt).strain);
    const double pressure = -trace(stress) / 3, number = rate * 2e-3 / std::sqrt(pressure / 2650);
    const double slow = std::sin(radians(21)), fast = std::sin(radians(33));
    EXPECT_NEAR(stress.xy / pressure, slow + (fast - slow) * number / (number + 0.3), 1e-4);
  }
}

}  // namespace
}  // namespace scree

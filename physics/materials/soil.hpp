// Soil. It has the yield surface of Matsuoka and Nakai (1974), which has the strength of
// Mohr-Coulomb in triaxial compression and extension. A flat cap rises as the soil compacts.
#pragma once

#include "scree/physics/materials/mohr_coulomb.hpp"
#include "scree/physics/plan.hpp"

namespace scree {

// Its slope is tan(phi), and its intercept is the cohesion.
struct MatsuokaNakai : DruckerPrager {
  struct State {
    Sym3 strain;
    double separation_strain = 0;
    double plastic_volume_strain = 0;  // minus the compaction

    SCREE_INLINE void each_variable(auto&& visit) {
      visit("strain", strain);
      visit("opened", separation_strain);
      visit("dilated", plastic_volume_strain);
    }
  };

  double yield_pressure = 0;             // Pa, before any compaction
  double compressibility = 0;            // the compaction that raises the cap by a factor of e
  double most_compaction = 0;            // at which no air is left
  double roundness = 0, lode_scale = 0;  // of the surface's section, from the friction

  // The value of sqrt(J2) at yield, over p tan(phi) + c. The surface I1 I2 / I3 = k is a cubic in
  // it, whose root is cos(acos(-z) / 3). A fit and one Newton step find the root without a branch.
  SCREE_INLINE double lode_factor(const Sym3& deviatoric_strain) const {
    const double z = lode_scale * lode_sine(deviatoric_strain);
    double root = cosine_of_a_third(-z);
    root -= (root * (4 * root * root - 3) + z) / (12 * root * root - 3);
    return roundness * 0.5 * std::numbers::sqrt3 / root;
  }

  // The cap is yield_pressure x exp(compaction / compressibility). So that it vectorises, the
  // exponential is a Pade approximant raised to the 16th power.
  SCREE_INLINE double cap(double compaction) const {
    const double x = min(compaction / (16 * compressibility), 3.0), even = 1 + x * x * (1.0 / 12);
    return yield_pressure * square(square(square(square((even + 0.5 * x) / (even - 0.5 * x)))));
  }

  // Returns to the cap, and then to the cone. Once the air is gone, the water in the pores bears
  // any pressure above the cap, which then adds no friction.
  SCREE_INLINE State return_map(const State& state, const Increment& /*step*/) const {
    Trial trial = split(state, intercept);
    const double compaction = -state.plastic_volume_strain,
                 room = max(most_compaction - compaction, 0.0);
    double plastic_compaction = 0, cap_pressure = cap(compaction);
    SCREE_UNROLL
    for (int newton = 0; newton < 2; ++newton) {
      const double excess = trial.pressure - elasticity.bulk * plastic_compaction - cap_pressure;
      plastic_compaction =
          clamp(plastic_compaction + excess / (elasticity.bulk + cap_pressure / compressibility),
                0.0, room);
      cap_pressure = cap(compaction + plastic_compaction);
    }
    trial.dilation += plastic_compaction;
    trial.pressure = min(trial.pressure - elasticity.bulk * plastic_compaction, cap_pressure);
    return {trial.radial_return(lode_factor(trial.deviatoric_strain) * strength(trial)),
            trial.separation_strain, state.plastic_volume_strain - plastic_compaction};
  }

  // K0 = 1 - sin(phi) (Jaky 1944).
  SCREE_INLINE double lateral_stress_ratio() const { return 1 - slope / sqrt(1 + square(slope)); }

  // The stress in an infinite slope with that upward normal, under a weight in N for each m2 in
  // plan. As the slope steepens, the stress along it rises to the one that bears the most shear.
  SCREE_FUNCTION Sym3 stress_in_slope(double weight, Vec3 normal) const {
    const double steepness = 1 / square(normal.z) - 1, at_rest = lateral_stress_ratio();
    const double used = steepness > 0 ? min(steepness / square(slope), 1.0) : 0;
    const double ratio = at_rest + used * (1 + 2 * min(steepness, square(slope)) - at_rest);
    const double pressing = weight * square(normal.z);
    const Vec3 shear = weight * normal.z * across(Vec3{0, 0, -1}, normal);
    return plus_transpose(outer(shear, normal)) -
           pressing * plus_isotropic((1 - ratio) * upper(outer(normal, normal)), ratio);
  }

  // The factor of safety there, against sliding or against compaction, whichever is less.
  double safety_in_slope(double weight, Vec3 normal) const {
    return min(
        (intercept + slope * weight * square(normal.z)) / (weight * normal.z * norm(plan(normal))),
        -3 * yield_pressure / trace(stress_in_slope(weight, normal)));
  }
};

struct Soil : MohrCoulombModel {
  static constexpr std::string_view kModel = "soil";

  double yield_pressure = 100e3;
  double compressibility = 0.06;
  double moisture = 0;
  std::optional<double> tested_moisture;
  double halving_moisture = 0.04;

  void each_parameter(const auto& visit) {
    MohrCoulombModel::each_parameter(visit);
    visit({"yield_pressure", &yield_pressure, "Pa", "The mean stress above which it compacts",
           kPositive});
    visit({"compressibility", &compressibility, "",
           "The share of its volume that it loses as that pressure grows by a factor of e",
           Range{.low = 0.005, .high = 0.5}});
    visit(
        {"moisture", &moisture, "", "The mass of its water over that of its grains", kNotNegative});
    visit({"tested_moisture", &tested_moisture, "",
           "At which `cohesion` and `yield_pressure` were measured", kNotNegative, Condition{},
           "`moisture`"});
    visit({"halving_moisture", &halving_moisture, "", "The rise in moisture that halves those two",
           Range{.low = 0.005}, Condition{"with `tested_moisture`", tested_moisture.has_value()}});
  }

  std::optional<Objection> check(const LawInputs& inputs) const {
    constexpr double kSteepest = 60;
    const double pores = 1 - packing(inputs.density);
    if (friction_angle > kSteepest)
      return Objection{
          "friction_angle", "is above the {} degrees that soil may have.", {kSteepest}};
    if (pores <= 0) {
      return Objection{"density",
                       "leaves no pores between grains of `grain_density`. Give the dry density."};
    }
    if (air(inputs.density) >= 0) return {};
    return Objection{"moisture",
                     "is {}, but the pores are full at {:.4f}. It is a share, not a percentage.",
                     {moisture, floor(1e7 * pores / inputs.density) / 1e4}};
  }

  double moist_density(double density) const { return density * (1 + moisture); }
  // The share of its volume that is neither grains nor water.
  double air(double density) const { return 1 - packing(density) - moisture * density / 1000; }

  MatsuokaNakai law(const LawInputs& inputs) const {
    const double wetter = moisture - tested_moisture.value_or(moisture);
    const double strength_left = std::exp2(-wetter / halving_moisture);
    const double friction = tan(radians(friction_angle)), k = 9 + 8 * square(friction);
    return {{{elasticity()}, friction, strength_left * cohesion},
            strength_left * yield_pressure,
            compressibility,
            -log(1 - air(inputs.density)),
            sqrt(8 / (k - 3)),
            k * sqrt(k - 9) / pow(k - 3, 1.5)};
  }
};

template <>
struct RegisteredMaterial<3> {
  using Model = Soil;
};

}  // namespace scree

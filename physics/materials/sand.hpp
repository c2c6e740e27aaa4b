// Sand. Its keys choose the cheapest of five laws that has all that they ask for: a Drucker-Prager
// cone, Mohr-Coulomb, the mu(I) rheology, dilatant or damp sand, and a fixed skeleton.
#pragma once

#include "scree/physics/materials/mohr_coulomb.hpp"

namespace scree {

// The mu(I) rheology (Jop, Forterre and Pouliquen 2006). Friction rises by I / (I + I0) of the way
// to its fast value. The inertial number I is shear rate x grain size / sqrt(p / grain density).
struct MuIRheology : MohrCoulomb {
  double fast_slope = 0;
  double rate_scale = 0;  // the shear rate at which I = I0, over sqrt(p)

  // The shear stress r that plastic flow relaxes in a step, by backward Euler. Of the `excess` over
  // the static strength, the rate of shear bears the rest: excess - r = rise p r / (r + r0).
  SCREE_INLINE double relaxation(double excess, double pressure, const PrincipalDeviator& shape,
                                 const Increment& step) const {
    const double rise =
        fast_slope * shape.lode_factor(fast_slope) - slope * shape.lode_factor(slope);
    const double r0 =
        step.stiffness_share * elasticity.shear * step.dt * rate_scale * sqrt(pressure);
    const double half = 0.5 * (excess - r0 - rise * pressure);
    return half + sqrt(half * half + excess * r0);
  }

  SCREE_INLINE State return_map(const State& state, const Increment& step) const {
    const Trial trial = split(state, intercept, step.stiffness_share);
    const PrincipalDeviator shape = principal(trial);
    const double excess = max(trial.shear_stress - shape.lode_factor(slope) * strength(trial), 0.0);
    const double relaxed = relaxation(excess, max(trial.pressure, 0.0), shape, step);
    return {trial.radial_return(max(trial.shear_stress - relaxed, 0.0)), trial.separation_strain};
  }
};

// Sand that loosens or packs as it shears (Roux and Radjai 1998; Pailha and Pouliquen 2009), and
// that has more cohesion while it is damp.
struct DilatantSand : MuIRheology {
  // The limit of the tangent of the dilation angle.
  static constexpr double kSteepestTangent = 0.4;
  // Shear loosens sand to no less than this share of its critical packing.
  static constexpr double kLoosest = 0.9;
  // Grains that have opened by this much no longer ride over each other.
  static constexpr double kOpenedWhenApart = 0.05;
  // A constant dilatancy angle fades over this much volume strain before its limit.
  static constexpr double kFadingStrain = 0.01;

  struct State {
    Sym3 strain;
    double separation_strain = 0, plastic_volume_strain = 0, saturation = 0;

    SCREE_INLINE void each_variable(auto&& visit) {
      visit("strain", strain);
      visit("opened", separation_strain);
      visit("dilated", plastic_volume_strain);
      visit("saturation", saturation);
    }
  };

  double damp_intercept = 0;  // Pa
  double packing = 0, critical_packing = 0;
  double dilatancy = 0;
  // The water's viscosity in Pa s, times the change of friction or packing with the viscous number.
  double viscous_friction = 0, viscous_loosening = 0;
  // The sine of a constant dilatancy angle, and the plastic volume strain at which that ends.
  double dilatancy_sine = 0, dilatancy_limit = 0;

  // The share of the damp cohesion that acts. Dry or flooded sand has no liquid bridges.
  SCREE_INLINE static double bridging(double saturation) {
    return max(min(min(10 * saturation, 5 * (0.9 - saturation)), 1.0), 0.0);
  }

  // The tangent of the dilation angle is dilatancy x (packing - steady packing). It is the plastic
  // volume gained in a unit of plastic shear, and it also adds to the friction.
  SCREE_INLINE State return_map(const State& state, const Increment& step) const {
    constexpr double kNotZero = 1e-30;
    Trial trial =
        split(state, intercept + damp_intercept * bridging(state.saturation), step.stiffness_share);
    const PrincipalDeviator shape = principal(trial);
    const double pressure = max(trial.pressure, 0.0);
    const double shear_rate =
        sqrt(0.5 * norm_squared(deviator(plus_transpose(step.velocity_gradient))));
    const double loosening =
        viscous_loosening * state.saturation * shear_rate / (pressure + kNotZero);
    const double steady = max(critical_packing - loosening, kLoosest * critical_packing);
    const double touching = max(1 - trial.separation_strain * (1 / kOpenedWhenApart), 0.0);
    const double tangent =
        touching * clamp(dilatancy * (packing_after(packing, state.plastic_volume_strain) - steady),
                         -double{kSteepestTangent}, double{kSteepestTangent});
    // A constant angle adds no friction, since `friction_angle` includes it. The volume grows by
    // its sine times the sum of the principal plastic strains' sizes (Vermeer and de Borst 1984).
    // That growth is itself part of those strains.
    const double riding =
        touching * dilatancy_sine *
        max(shape.tensile / (1 + dilatancy_sine / 3),
            shape.compressive / (1 - dilatancy_sine / 3)) *
        clamp((dilatancy_limit - state.plastic_volume_strain) * (1 / kFadingStrain), 0.0, 1.0);
    const double factor = shape.lode_factor(slope), shear = step.stiffness_share * elasticity.shear;
    const double held = max(factor * strength(trial) + tangent * pressure, 0.0);
    // That dilation raises the pressure, and so the strength, within the step.
    const double relaxed =
        relaxation(max(trial.shear_stress - held, 0.0), pressure, shape, step) /
        (1 + viscous_friction * state.saturation / (shear * step.dt) +
         (pressure > 0 ? riding : 0) * factor * slope * elasticity.bulk / elasticity.shear);
    const double gained = (tangent + riding) * relaxed / shear;
    trial.split_expansion(trial.dilation, trial.separation_strain - gained);
    return {trial.radial_return(max(trial.shear_stress - relaxed, 0.0)), trial.separation_strain,
            state.plastic_volume_strain + gained, state.saturation};
  }
};

// Sand that never moves, which makes a porous wall.
struct FixedSkeleton {
  // The grid takes it for this many times as heavy as it is.
  static constexpr double kMassScale = 1e6;

  struct State {
    SCREE_INLINE static void each_variable(auto&& /*visit*/) {}
  };
};

// The tests in which the sand has the strength of Mohr-Coulomb. A cone can match only one.
enum class MohrCoulombMatch { kAll, kPlaneStrain, kTriaxial };

struct Sand : MohrCoulombModel {
  static constexpr std::string_view kModel = "sand";
  // Without `young`, these give 45 MPa at a pressure of 100 kPa, as in a medium dense sand.
  static constexpr double kFullYoung = 1e8, kStiffeningPressure = 5e5;
  using Law = LawVariant<DruckerPrager, MohrCoulomb, MuIRheology, DilatantSand, FixedSkeleton>;

  MohrCoulombMatch match = MohrCoulombMatch::kAll;
  std::optional<double> stiffening_pressure;
  double dilatancy_angle = 0, dilatancy_limit = 0.1;
  std::optional<double> fast_friction_angle;
  double inertial_number = 0.3;
  bool is_fixed = false;
  double damp_cohesion = 0;
  double dilatancy = 0, critical_packing = 0.585;
  double viscous_friction = 0, viscous_loosening = 0;

  void each_parameter(const auto& visit) {
    const Condition dilates{"with `dilatancy`", dilatancy > 0};
    MohrCoulombModel::each_parameter(visit);
    visit({"match", one_of(match, {"all", "plane-strain", "triaxial"}), "",
           "The tests in which the sand shows its `friction_angle`. One alone makes its yield "
           "surface a cone"});
    visit({"stiffening_pressure", &stiffening_pressure, "Pa",
           "Below it, `young` falls with the square root of the pressure", kNotNegative,
           Condition{}, "0 with `young`, else 5e5"});
    visit({"dilatancy_angle", &dilatancy_angle, "degrees", "At which it expands as it shears",
           kAcute});
    visit({"dilatancy_limit", &dilatancy_limit, "",
           "The volume strain at which that expansion ends", Range{.low = 0.01, .high = 0.5},
           Condition{"with `dilatancy_angle`", dilatancy_angle > 0}});
    visit({"fast_friction_angle", &fast_friction_angle, "degrees",
           "Turns on μ(I): the angle rises from `friction_angle` to this in fast shear", kAcute,
           Condition{}, "no rise"});
    visit({"inertial_number", &inertial_number, "", "At which half the rise is reached", kPositive,
           Condition{"with `fast_friction_angle`", fast_friction_angle.has_value()}});
    visit({"fixed", &is_fixed, "", "It never moves: a porous wall"});
    visit({"damp_cohesion", &damp_cohesion, "Pa",
           "Added to `cohesion` while the sand is neither dry nor flooded", kNotNegative});
    visit({"dilatancy", &dilatancy, "",
           "Volume gained in a unit of shear, for a unit of packing above the critical one",
           kNotNegative});
    visit({"critical_packing", &critical_packing, "", "The solid share that slow shear tends to",
           Range{.low = 0.2, .high = 0.85}, dilates});
    visit({"viscous_loosening", &viscous_loosening, "",
           "That packing falls by this times the viscous number, viscosity × shear rate / pressure",
           kNotNegative, dilates});
    visit({"viscous_friction", &viscous_friction, "",
           "Under water, friction rises by this times the viscous number", kNotNegative});
  }

  std::optional<Objection> check(const LawInputs& inputs) const {
    if (fast_friction_angle && *fast_friction_angle < friction_angle) {
      return Objection{"fast_friction_angle",
                       "is {}, but must be at least the friction_angle of {}.",
                       {*fast_friction_angle, friction_angle}};
    }
    if (dilatancy_angle > friction_angle) {
      return Objection{"dilatancy_angle",
                       "is {}, but may be at most the friction_angle of {}.",
                       {dilatancy_angle, friction_angle}};
    }
    if (dilatancy_angle > 0 && dilatancy > 0)
      return Objection{
          "dilatancy_angle",
          "cannot be given with `dilatancy`, which finds that angle from the packing."};
    // Dilatancy needs a sound porosity as much as water does.
    return GranularModel::check({inputs.density, inputs.is_wet || dilatancy > 0});
  }

  // The factor of p sin(phi) + c cos(phi) that gives the cone its strength in the chosen test.
  double cone_scale(double angle) const {
    if (match != MohrCoulombMatch::kTriaxial) return 1;
    return 2 * std::numbers::sqrt3 / (3 - std::sin(radians(angle)));
  }

  Law law(const LawInputs& inputs) const {
    if (is_fixed) return Law(FixedSkeleton());
    const auto slope = [&](double angle) { return cone_scale(angle) * std::sin(radians(angle)); };
    const auto intercept = [&](double strength) {
      return cone_scale(friction_angle) * strength * std::cos(radians(friction_angle));
    };
    const DruckerPrager cone{{Elasticity::from_young(young.value_or(kFullYoung), poisson)},
                             slope(friction_angle),
                             intercept(cohesion)};
    const double stiff_from = stiffening_pressure.value_or(young ? 0 : kStiffeningPressure);
    const MohrCoulomb plain{cone, match == MohrCoulombMatch::kAll ? 1.0 : 0.0,
                            square(stiff_from) / (2 * cone.elasticity.bulk)};
    const MuIRheology rheology{
        plain, slope(fast_friction_angle.value_or(friction_angle)),
        fast_friction_angle ? inertial_number / (grain_size * sqrt(grain_density)) : 0};
    if (damp_cohesion > 0 || dilatancy > 0 || dilatancy_angle > 0 || viscous_friction > 0) {
      return Law(DilatantSand{
          rheology, intercept(damp_cohesion), packing(inputs.density), critical_packing, dilatancy,
          viscous_friction * inputs.water_viscosity, viscous_loosening * inputs.water_viscosity,
          std::sin(radians(dilatancy_angle)), dilatancy_limit});
    }
    if (fast_friction_angle) return Law(rheology);
    return plain.lode_weight > 0 || stiff_from > 0 ? Law(plain) : Law(cone);
  }
};

template <>
struct RegisteredMaterial<0> {
  using Model = Sand;
};

}  // namespace scree

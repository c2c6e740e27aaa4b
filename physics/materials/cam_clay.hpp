// Modified Cam-Clay (Roscoe and Burland 1968), with the mean stress p and the deviator q.
//
// The yield surface is the ellipse q^2 / M^2 + p (p - pc) = 0, and the flow is associated. The
// lines of normal compression and of swelling are straight in ln v against ln p, with the slopes
// lambda* and kappa* (Butterfield 1979). The shear modulus is constant.
#pragma once

#include "scree/physics/materials/material_interface.hpp"

namespace scree {

struct ModifiedCamClay : HenckyElastic {
  // Strains count from the state in which the point started.
  struct State {
    Sym3 strain;
    double plastic_volume_strain = 0;
    double initial_compression = 0;       // the elastic volume strain that its first stress took
    double initial_preconsolidation = 0;  // Pa

    SCREE_INLINE void each_variable(auto&& visit) {
      visit("strain", strain);
      visit("dilated", plastic_volume_strain);
      visit("initial_compression", initial_compression);
      visit("initial_preconsolidation", initial_preconsolidation);
    }
  };

  double ratio, lambda, kappa;    // M, lambda* and kappa*
  double least_preconsolidation;  // Pa
  // The bulk modulus is p / kappa* between these two pressures in Pa, and constant outside them. So
  // it is neither zero at a free surface, nor too stiff for the time step.
  double low, high;

  // The swelling line: the pressure at an elastic compression, and its inverse.
  SCREE_INLINE double pressure_at(double compression) const {
    const double x = compression / kappa;
    if (x <= 1) return low * x;
    const double p = low * exp(x - 1);
    return p <= high ? p : high * (x - log(high / low));
  }
  SCREE_INLINE double compression_at(double p) const {
    const double bounded = clamp(p, low, high);
    return kappa * (log(bounded / low) + p / bounded);
  }
  SCREE_INLINE static double compression_of(const State& state) {
    return state.initial_compression - trace(state.strain);
  }
  // The hardening law, which gives pc. The bound keeps it above zero in clay that is torn apart.
  SCREE_INLINE double preconsolidation(const State& state, double compaction = 0) const {
    return state.initial_preconsolidation *
           exp(max((compaction - state.plastic_volume_strain) / (lambda - kappa), -30.0));
  }

  SCREE_INLINE Sym3 stress(const State& state) const {
    return plus_isotropic(2 * elasticity.shear * deviator(state.strain),
                          -pressure_at(compression_of(state)));
  }
  SCREE_INLINE double energy(const State& state) const {
    const double p = pressure_at(compression_of(state)), bounded = clamp(p, low, high);
    return elasticity.shear * norm_squared(deviator(state.strain)) +
           0.5 * kappa * (bounded - low + p * p / bounded);
  }

  // Where its weight would put it outside the ellipse, the clay starts normally consolidated.
  SCREE_INLINE void initialise(State& state, const Sym3& initial_stress) const {
    const double p = -trace(initial_stress) / 3;
    const double q_squared = 1.5 * norm_squared(deviator(initial_stress));
    state.strain = 0.5 / elasticity.shear * deviator(initial_stress);
    state.initial_compression = compression_at(p);
    state.initial_preconsolidation =
        max(least_preconsolidation, p > 0 ? p + q_squared / (square(ratio) * p) : 0);
  }
  // K0 = 1 - sin(phi) (Jaky 1944), with the angle that M stands for in triaxial compression.
  double lateral_stress_ratio() const { return 1 - 3 * ratio / (6 + ratio); }

  // The plastic compaction x of a step, by backward Euler (Borja and Lee 1990). It fixes p and pc,
  // and the flow rule then scales the trial q by d / (d + 6 G x / M^2), where d = 2 p - pc. The
  // root of the yield function lies between 0 and the x at which d changes sign. Newton's method
  // finds it, and bisection takes over whenever a step would leave that bracket.
  SCREE_FUNCTION double plastic_compaction(const State& trial, double trial_q) const {
    constexpr int kMostIterations = 60;
    constexpr double kTolerance = 1e-14;
    const double compression = compression_of(trial), c = 6 * elasticity.shear / square(ratio);
    double x = 0, outside = 0, inside = compression - compression_at(preconsolidation(trial) / 2);
    for (int n = 0; n < kMostIterations && fabs(inside - outside) > kTolerance; ++n) {
      const double p = pressure_at(compression - x), pc = preconsolidation(trial, x),
                   d = 2 * p - pc;
      if (d * inside <= 0) {
        inside = x;
        x = 0.5 * (inside + outside);
        continue;
      }
      const double p_by_x = -clamp(p, low, high) / kappa, pc_by_x = pc / (lambda - kappa);
      const double scale = d / (d + c * x);
      const double scale_by_x = c * ((2 * p_by_x - pc_by_x) * x - d) / square(d + c * x);
      const double yield = square(scale * trial_q / ratio) + p * (p - pc);
      const double yield_by_x =
          2 * square(trial_q / ratio) * scale * scale_by_x + p_by_x * d - p * pc_by_x;
      (yield > 0 ? outside : inside) = x;
      const double change = -yield / yield_by_x;
      x += change;
      if (fabs(change) < kTolerance) break;
      if (!((x - outside) * (inside - x) > 0)) x = 0.5 * (inside + outside);
    }
    return x;
  }

  SCREE_FUNCTION State return_map(State state, const Increment& /*step*/) const {
    const Sym3 deviatoric_strain = deviator(state.strain);
    const double trial_q = elasticity.shear * sqrt(6 * norm_squared(deviatoric_strain));
    const double trial_p = pressure_at(compression_of(state));
    if (square(trial_q / ratio) + trial_p * (trial_p - preconsolidation(state)) <= 0) return state;

    const double x = plastic_compaction(state, trial_q), p = pressure_at(compression_of(state) - x);
    const double q = ratio * sqrt(max(p * (preconsolidation(state, x) - p), 0.0));
    state.strain = plus_isotropic((q < trial_q ? q / trial_q : 1) * deviatoric_strain,
                                  (trace(state.strain) + x) / 3);
    state.plastic_volume_strain = min(state.plastic_volume_strain - x, double{kMostExpansion});
    return state;
  }
};

struct CamClay : GranularModel {
  static constexpr std::string_view kModel = "cam-clay";

  double critical_stress_ratio = 1;
  double lambda_star = 0.1, kappa_star = 0.02;
  double preconsolidation = 10e3;

  void each_parameter(const auto& visit) {
    GranularModel::each_parameter(visit);
    visit({"critical_stress_ratio", &critical_stress_ratio, "",
           "M: the deviator over the mean effective stress at the critical state",
           Range{.low = 0.1, .high = 2.5}});
    visit({"lambda_star", &lambda_star, "",
           "λ*: the slope of normal compression, in ln volume against ln pressure",
           Range{.low = 0.002, .high = 0.5}});
    visit({"kappa_star", &kappa_star, "", "κ*: the slope of swelling and reloading",
           Range{.low = 0.001, .high = 0.2}});
    visit({"preconsolidation", &preconsolidation, "Pa",
           "The mean effective stress that it has borne. It is raised where the weight needs more",
           kPositive});
  }

  std::optional<Objection> check(const LawInputs& inputs) const {
    if (kappa_star < lambda_star) return GranularModel::check(inputs);
    return Objection{
        "kappa_star", "is {}, but must be below the lambda_star of {}.", {kappa_star, lambda_star}};
  }

  ModifiedCamClay law(const LawInputs& /*inputs*/) const {
    const double high = kappa_star * elasticity().bulk, low = min(0.01 * preconsolidation, high);
    return {{elasticity()},
            critical_stress_ratio,
            lambda_star,
            kappa_star,
            preconsolidation,
            low,
            high};
  }
};

template <>
struct RegisteredMaterial<5> {
  using Model = CamClay;
};

}  // namespace scree

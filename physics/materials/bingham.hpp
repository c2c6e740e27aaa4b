// A Bingham material, such as stiff mud. It is elastic up to a shear stress, and viscous beyond it.
#pragma once

#include "scree/physics/materials/material_interface.hpp"

namespace scree {

struct BinghamLaw : HenckyElastic {
  double yield_stress;  // Pa
  double viscosity;     // Pa s

  // The stress above the yield stress relaxes by backward Euler, so any viscosity is stable.
  SCREE_INLINE State return_map(const State& trial, const Increment& step) const {
    const Sym3 deviatoric_strain = deviator(trial.strain);
    const double shear_stress =
        max(elasticity.shear * sqrt(2 * norm_squared(deviatoric_strain)), yield_stress);
    const double relaxing = elasticity.shear * step.dt;
    const double lost = (1 - yield_stress / shear_stress) * relaxing / (relaxing + viscosity);
    return {trial.strain - lost * deviatoric_strain};
  }

  // K0 is 1, because a deep bed of mud bears little shear compared with its weight. A law that
  // leaves this out starts with the elastic K0.
  static double lateral_stress_ratio() { return 1; }
};

struct Bingham : SolidModel {
  static constexpr std::string_view kModel = "bingham";

  double yield_stress = 1000;
  double plastic_viscosity = 0;

  void each_parameter(const auto& visit) {
    SolidModel::each_parameter(visit);
    visit(
        {"yield_stress", &yield_stress, "Pa", "The shear stress above which it flows", kPositive});
    visit({"plastic_viscosity", &plastic_viscosity, "Pa s",
           "That stress rises by this times the rate of shear", kNotNegative});
  }

  BinghamLaw law(const LawInputs& /*inputs*/) const {
    return {{elasticity()}, yield_stress, plastic_viscosity};
  }
};

template <>
struct RegisteredMaterial<4> {
  using Model = Bingham;
};

}  // namespace scree

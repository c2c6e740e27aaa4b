// A viscoplastic solid, such as stiff mud: elastic up to a shear stress, and viscous beyond it.
#pragma once

#include "scree/physics/law_set.hpp"
#include "scree/physics/materials/hencky.hpp"

namespace scree {

struct Bingham {
  static constexpr std::string_view kModel = "bingham";

  Elasticity elasticity;
  double yield_stress = 1000;    // Pa
  double plastic_viscosity = 0;  // Pa s

  void each_parameter(const auto& visit) {
    visit(Parameter{"yield_stress", &yield_stress, "Pa", "The shear stress above which it flows",
                    kPositive});
    visit(Parameter{"plastic_viscosity", &plastic_viscosity, "Pa s",
                    "That stress rises by this times the rate of shear", kNotNegative});
  }

  // The excess stress relaxes by an implicit step, so any viscosity is stable.
  SCREE_INLINE MaterialState return_map(const MaterialState& trial, double dt) const {
    const Sym3 distortion = deviator(trial.strain);
    const double stress = max(elasticity.shear * sqrt(2 * norm_squared(distortion)), yield_stress);
    const double relaxing = elasticity.shear * dt;
    const double lost = (1 - yield_stress / stress) * relaxing / (relaxing + plastic_viscosity);
    return {trial.strain - lost * distortion};
  }

  // A deep bed bears little shear beside its weight.
  static double lateral_stress_ratio() { return 1; }
};

}  // namespace scree

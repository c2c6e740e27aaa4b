// A solid that never yields.
#pragma once

#include "scree/physics/materials/hencky.hpp"

namespace scree {

struct Elastic {
  Elasticity elasticity;

  SCREE_INLINE static MaterialState return_map(const MaterialState& trial, double /*step*/) {
    return trial;
  }

  // Horizontal over vertical stress in a wide bed.
  double lateral_stress_ratio() const {
    return (3 * elasticity.bulk - 2 * elasticity.shear) /
           (3 * elasticity.bulk + 4 * elasticity.shear);
  }
};

}  // namespace scree

// A Newtonian liquid. Its pressure is found on the grid.
#pragma once

#include "scree/physics/tensor.hpp"

namespace scree {

struct NewtonianFluid {
  double density = 0;
  double viscosity = 0;  // Pa s

  SCREE_INLINE Sym3 viscous_stress(const Mat3& velocity_gradient) const {
    return viscosity * plus_transpose(velocity_gradient);
  }
};

}  // namespace scree

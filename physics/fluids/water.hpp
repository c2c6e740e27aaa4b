// Water, or any other Newtonian liquid. Its pressure is solved for on the grid.
#pragma once

#include "scree/physics/materials/material_interface.hpp"

namespace scree {

struct NewtonianFluid {
  struct State {
    double pressure = 0;  // Pa

    SCREE_INLINE void each_variable(auto&& visit) { visit("pressure", pressure); }
  };

  double density = 0;    // kg/m3
  double viscosity = 0;  // Pa s

  SCREE_INLINE Sym3 viscous_stress(const Mat3& velocity_gradient) const {
    return viscosity * plus_transpose(velocity_gradient);
  }
};

enum class PressureMethod { kProjection, kExplicit };

struct Water {
  static constexpr std::string_view kModel = "water";

  double viscosity = 1e-3;
  PressureMethod pressure = PressureMethod::kProjection;
  double sound_speed = 1480;

  void each_parameter(const auto& visit) {
    visit({"viscosity", &viscosity, "Pa s", "Dynamic viscosity", kNotNegative});
    visit({"pressure", one_of(pressure, {"projection", "explicit"}), "",
           "Incompressible, by a PETSc solve; or weakly compressible, in short steps"});
    visit({"sound_speed", &sound_speed, "m/s", "Ten times the fastest flow is usually enough",
           kPositive,
           Condition{R"(with pressure "explicit")", pressure == PressureMethod::kExplicit}});
  }

  NewtonianFluid law(const LawInputs& inputs) const { return {inputs.density, viscosity}; }
};

template <>
struct RegisteredMaterial<2> {
  using Model = Water;
};

}  // namespace scree

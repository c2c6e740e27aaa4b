// A solid that never yields.
#pragma once

#include "scree/physics/materials/material_interface.hpp"

namespace scree {

struct Elastic : SolidModel {
  static constexpr std::string_view kModel = "elastic";

  HenckyElastic law(const LawInputs& /*inputs*/) const { return {elasticity()}; }
};

template <>
struct RegisteredMaterial<1> {
  using Model = Elastic;
};

}  // namespace scree

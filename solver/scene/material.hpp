// A material of the case file: a name, a density, and one of the listed models with its keys.
#pragma once

#include <string>

#include "scree/physics/materials/list.hpp"

namespace scree {

struct Material {
  std::string name;
  double density = 0;  // kg/m3, when dry
  MaterialModel model;

  // Null if it has another model.
  template <class Model>
  const Model* as() const {
    return std::get_if<Model>(&model);
  }
  bool is_water() const { return as<Water>() != nullptr; }
  bool is_fixed() const { return as<Sand>() != nullptr && as<Sand>()->is_fixed; }

  // These ask the model. SolidModel says what they mean.
  bool has_pores() const;
  double packing() const;
  double grain_size() const;
  double moist_density() const;
  // The cohesion in Pa and the friction that stand for its law, where only a strength is needed.
  std::pair<double, double> shear_strength() const;
  std::optional<Objection> check(bool is_wet) const;
  MaterialLaw law(std::optional<double> water_viscosity = {}) const;
};

// The law of a layer that wakes, whose model is always soil.
inline MatsuokaNakai soil_of(const Material& material) {
  return std::get<Soil>(material.model).law({material.density});
}

}  // namespace scree

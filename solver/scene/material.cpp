#include "scree/solver/scene/material.hpp"

namespace scree {
namespace {

// Returns question(model) for a solid, and `of_fluid` for a fluid.
template <class Answer, class Question>
Answer ask_solid(const MaterialModel& model, Answer of_fluid, const Question& question) {
  const auto ask = [&]<class Model>(const Model& chosen) -> Answer {
    if constexpr (std::is_base_of_v<SolidModel, Model>) {
      return question(chosen);
    } else {
      return of_fluid;
    }
  };
  return std::visit(ask, model);
}

}  // namespace

bool Material::has_pores() const {
  return ask_solid(model, false, [](const auto& solid) { return solid.has_pores(); });
}

double Material::packing() const {
  return ask_solid(model, 0.0, [&](const auto& solid) { return solid.packing(density); });
}

double Material::grain_size() const {
  return ask_solid(model, 0.0, [](const auto& solid) { return solid.grain_size; });
}

double Material::moist_density() const {
  return ask_solid(model, density, [&](const auto& solid) { return solid.moist_density(density); });
}

// A solid that never yields is given its shear modulus, which no load comes near.
std::pair<double, double> Material::shear_strength() const {
  using Strength = std::pair<double, double>;
  return ask_solid(model, Strength(), [&]<class Model>(const Model& solid) -> Strength {
    if constexpr (std::is_same_v<Model, Soil>) {
      return {solid.law({density}).intercept, tan(radians(solid.friction_angle))};
    } else if constexpr (requires { solid.friction_angle; }) {
      return {solid.cohesion, tan(radians(solid.friction_angle))};
    } else if constexpr (requires { solid.yield_stress; }) {
      return {solid.yield_stress, 0};
    } else if constexpr (requires { solid.critical_stress_ratio; }) {
      return {0, solid.critical_stress_ratio / std::numbers::sqrt3};
    } else {
      return {solid.elasticity().shear, 0};
    }
  });
}

std::optional<Objection> Material::check(bool is_wet) const {
  return ask_solid(model, std::optional<Objection>(),
                   [&](const auto& solid) { return solid.check({density, is_wet}); });
}

MaterialLaw Material::law(std::optional<double> water_viscosity) const {
  const LawInputs inputs{density, water_viscosity.has_value(), water_viscosity.value_or(0)};
  return std::visit([&](const auto& chosen) { return MaterialLaw(chosen.law(inputs)); }, model);
}

}  // namespace scree

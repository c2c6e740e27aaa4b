#include "scree/solver/mpm/points/point_material.hpp"

#include <stdexcept>

#include "scree/solver/terrain/barriers.hpp"

namespace scree::mpm {

std::vector<PointField> state_fields(const Scene& scene, int material) {
  std::vector<PointField> fields;
  int row = kState;
  const auto add = [&]<class Variable>(const char* name, const Variable& /*variable*/) {
    fields.push_back({name, row, kDoublesIn<Variable>});
    row += fields.back().rows;
  };
  scene.materials[material].law().visit([&]<class Law>(const Law& /*law*/) {
    typename Law::State().each_variable(add);
    if (row != kState + kStateRows<Law>)
      throw std::logic_error("A law's each_variable must list every member of its State");
    if constexpr (SolidLaw<Law>) add("b_bar", std::array<double, kBBarRows>());
  });
  const auto starts_damp = [&](const Fill& fill) {
    return fill.material == material && fill.saturation > 0;
  };
  const bool can_get_wet = scene.water() >= 0 || std::ranges::any_of(scene.fills, starts_damp);
  if (can_get_wet && !scene.materials[material].is_water() &&
      std::ranges::count(fields, "saturation", &PointField::name) == 0)
    add("saturation", 0.0);
  const bool deforms =
      !scene.materials[material].is_water() && !scene.materials[material].is_fixed();
  const auto is_fence = [](const Line& line) { return line.role.height > 0; };
  const auto is_surface = [&](const Stem& stem) { return is_resolved(stem, scene); };
  const bool has_surfaces = !scene.terrain.empty() || std::ranges::any_of(scene.lines, is_fence) ||
                            std::ranges::any_of(scene.stems, is_surface);
  if (has_surfaces && deforms) add("contact", std::array<double, kContactRows>());
  const bool has_tracer =
      std::ranges::count(scene.probes, ProbeQuantity::kTracer, &Probe::quantity) > 0;
  if (deforms && (has_tracer || scene.watch.points.plastic_strain)) add("plastic_strain", 0.0);
  // Ground that has woken is part of a flow once it has moved.
  const bool may_be_entrained = !scene.fills.empty() && !scene.mantle.empty();
  if (has_tracer || may_be_entrained || scene.watch.points.displacement) add("start", Vec3());
  return fields;
}

PointMaterial::PointMaterial(const Scene& scene, int index) {
  const Material& material = scene.materials[index];
  std::optional<double> water_viscosity;
  if (scene.water() >= 0) water_viscosity = scene.materials[scene.water()].as<Water>()->viscosity;
  law = material.law(water_viscosity);
  density = material.moist_density();
  packing = min(material.packing(), 1.0);
  grain_size = material.grain_size();
  is_water = material.is_water();
  is_fixed = material.is_fixed();
  meets_water = !is_water && scene.water() >= 0;
  std::tie(cohesion, friction) = material.shear_strength();
  law.visit([&]<class Law>(const Law& chosen) {
    if constexpr (SolidLaw<Law>) {
      elasticity = chosen.elasticity;
      lateral_stress_ratio = chosen.lateral_stress_ratio();
    }
  });
  for (const PointField& field : state_fields(scene, index)) {
    rows += field.rows;
    if (field.name == "opened") separation_row = field.first_row;
    if (field.name == "dilated") plastic_volume_row = field.first_row;
    if (field.name == "saturation") saturation_row = field.first_row;
    if (field.name == "contact") contact_row = field.first_row;
    if (field.name == "plastic_strain") plastic_strain_row = field.first_row;
    if (field.name == "start") start_row = field.first_row;
    if (field.name == "pressure") pressure_row = field.first_row;
  }
}

}  // namespace scree::mpm

// The checks of materials, and of the keys of different tables that water brings together.
#include <fmt/format.h>

#include <set>

#include "scree/io/case/cross_checks.hpp"
#include "scree/io/case/loaded_case.hpp"

namespace scree::io {
namespace {

const Material& material_named(const Case& input, const std::string& name) {
  return input.materials[index_named(input.materials, name)];
}

const Material* defined_water(const Case& input) {
  const Material* water = nullptr;
  for (const Material& material : input.materials) {
    if (!material.is_water()) continue;
    if (water) {
      refuse(input, "material." + material.name,
             fmt::format("is water, as is material.{}, and a case has one at most. Remove one.",
                         water->name));
    }
    water = &material;
  }
  return water;
}

void check_fill(const Case& input, const FillEntry& entry, const std::string& key, bool has_water) {
  const Material& material = material_named(input, entry.material);
  if (entry.level && !material.is_water())
    refuse(input, key + ".level", "applies only to water. Give a `depth` or a `box`.");
  if (entry.fill.saturation > 0 && !material.has_pores())
    refuse(input, key + ".saturation",
           "applies only to a solid with pores. Remove it, or give the solid a `porosity`.");
  if (entry.fill.saturation == 1 && !has_water) {
    refuse(input, key + ".saturation",
           R"(is 1, but the case has no water. Add a [material.NAME] with model = "water".)");
  }
}

void check_material(const Case& input, const Material& material, bool is_wet) {
  const std::string table = "material." + material.name;
  if (is_wet && !material.is_water() && !material.has_pores()) {
    refuse(input, table + ".model",
           "has no pores, so water cannot meet it. Give it a `porosity`, or use a [[block]].");
  }
  if (const std::optional<Objection> objection = material.check(is_wet)) {
    const auto& [key, text, numbers] = *objection;
    refuse(input, fmt::format("{}.{}", table, key),
           fmt::format(fmt::runtime(text), numbers[0], numbers[1]));
  }
}

void check_probes(const Case& input, bool is_wet) {
  std::set<std::string> names{"time"};
  for (std::size_t n = 0; n < input.probes.size(); ++n) {
    const Probe& probe = input.probes[n];
    const std::string key = fmt::format("probe.{}", n);
    const bool is_of_water =
        probe.quantity == ProbeQuantity::kPressure || probe.quantity == ProbeQuantity::kSurface;
    if (!is_wet && is_of_water)
      refuse(input, key, "needs water. Add a fill of it, or remove the probe.");
    if (probe.quantity == ProbeQuantity::kTracer && input.fills.empty())
      refuse(input, key, "follows a point of a fill. Add a [[fill]], or remove the probe.");
    if (!probe.is_load() && !input.has_points() && !input.has_grains())
      refuse(input, key, "needs sand, water or grains. Add a [[fill]], or remove the probe.");
    if (probe.quantity == ProbeQuantity::kStress && input.has_points() && input.has_grains())
      refuse(input, key,
             "cannot average grains and points together. Take their stresses from the frames.");
    if (!names.insert(probe.name).second)
      refuse(input, key + ".name", "is taken. Give each its own, to tell their columns apart.");
    if (!input.domain || !is_of_water) continue;
    const Box& box = input.domain->box;
    Vec3 place = probe.position;
    place.z = probe.quantity == ProbeQuantity::kSurface ? box.low.z : min(place.z, box.high.z);
    if (input.domain->plane_strain) place.y = box.low.y;
    if (!box.contains(place)) refuse(input, key + ".position", "is outside domain.box. Move it.");
  }
}

}  // namespace

void check_water(const Case& input) {
  const Material* water = defined_water(input);
  std::set<std::string> used;
  bool is_wet = false;
  for (std::size_t n = 0; n < input.fills.size(); ++n) {
    check_fill(input, input.fills[n], fmt::format("fill.{}", n), water != nullptr);
    used.insert(input.fills[n].material);
    is_wet = is_wet || input.fills[n].fill.saturation == 1;
  }
  for (std::size_t n = 0; n < input.inflows.size(); ++n) {
    const InflowEntry& inflow = input.inflows[n];
    if (inflow.velocity == Vec3{})
      refuse(input, fmt::format("inflow.{}.velocity", n), "is 0, so nothing would flow. Give one.");
    if (material_named(input, inflow.material).is_fixed())
      refuse(input, fmt::format("inflow.{}.material", n), "is fixed, so it cannot flow.");
    check_fill(input, {inflow.material, {.saturation = inflow.saturation}},
               fmt::format("inflow.{}", n), water != nullptr);
    is_wet = is_wet || inflow.saturation == 1;
    used.insert(inflow.material);
  }
  is_wet = is_wet || (water && used.contains(water->name));
  for (const Material& material : input.materials)
    check_material(input, material, is_wet && used.contains(material.name));
  check_probes(input, is_wet);
}

}  // namespace scree::io

// What spans several keys of the layers that wake.
#include <fmt/format.h>

#include "scree/io/case/cross_checks.hpp"

namespace scree::io {
namespace {

void check_layer(const Case& input, const std::string& name, const std::string& key) {
  if (!std::ranges::find(input.materials, name, &Material::name)->as<Soil>())
    refuse(input, key, fmt::format(R"(needs soil. Set material.{}.model to "soil".)", name));
  if (std::ranges::count(input.fills, name, &FillEntry::material) +
          std::ranges::count(input.inflows, name, &InflowEntry::material) >
      0)
    refuse(input, key, "names the material of a fill or an inflow. Give the layer its own.");
  if (input.is_staged) refuse(input, key, "cannot be used with stages. Remove it, or the stages.");
  if (input.domain && input.domain->plane_strain)
    refuse(input, key, "cannot be used with domain.plane_strain. Give the soil as a [[fill]].");
  if (input.run.gravity.z >= 0 || norm(plan(input.run.gravity)) > 0)
    refuse(input, key, "needs run.gravity to point straight down. Tilt the terrain instead.");
}

}  // namespace

void check_soil(const Case& input) {
  for (std::size_t n = 0; n < input.layers.size(); ++n) {
    if (const std::optional<std::string>& name = input.layers[n].wakes)
      check_layer(input, *name, fmt::format("layer.{}.wakes", n));
  }
}

}  // namespace scree::io

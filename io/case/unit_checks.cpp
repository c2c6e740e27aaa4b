#include "scree/io/case/unit_checks.hpp"
#include "scree/io/case/keys.hpp"

#include <fmt/format.h>

#include "scree/io/case/loaded_case.hpp"

namespace scree::io {
namespace {

// A slip is typed, and has few digits. A study's sample from a range that starts at 0 has many.
bool is_round(double value) { return std::stod(fmt::format("{:.4g}", value)) == value; }

// The checks of one table's keys.
class Slips {
 public:
  Slips(const Case& input, std::string table) : input_(input), table_(std::move(table)) {}

  // `factor` turns the unit that was likely meant into the key's.
  void refuse_if(bool is_slip, std::string_view key, double value, std::string_view unit,
                 std::string_view likely, double factor) const {
    if (!is_slip) return;
    refuse(input_, fmt::format("{}.{}", table_, key),
           fmt::format("is {:g} {}, which looks like a number in {}. Give it in {}, as {:g}.",
                       value, unit, likely, unit, value * factor));
  }

  // In t/m3, pumice has about 0.3, rocks up to 3.5, and steel 7.85. A test body may be lighter than
  // any rock, or have a whole number of kg/m3 from 3 on.
  void density(std::string_view key, double value) const {
    const bool is_slip = value >= 0.1 && (value < 3 || (value < 10 && value != floor(value)));
    refuse_if(is_slip, key, value, "kg/m³", "t/m³ or g/cm³", 1000);
  }

  // A coefficient of 5 is an angle of 79 degrees. One over 90 is no angle, and only forbids slip.
  void friction(std::string_view key, double value) const {
    if (value <= 5 || value > 90) return;
    refuse(input_, fmt::format("{}.{}", table_, key),
           fmt::format("is {:g}, which looks like an angle in degrees. Give its tangent{}.", value,
                       value < 80 ? fmt::format(", {:.2f}", std::tan(value * kPi / 180)) : ""));
  }

  // Nobody rounds radians to 1 or 1.5, and under 0.1 they would be no steeper than 6 degrees.
  void angle(std::string_view key, std::optional<double> value) const {
    if (!value || value == 1 || value == 1.5) return;
    refuse_if(*value >= 0.1 && *value < 1.571, key, *value, "degrees", "radians", 180 / kPi);
  }

  // Sound would then be slower than 1 m/s. A benchmark without units has a density of 1 as well.
  void modulus(double young, double density) const {
    refuse_if(young < min(density, 3000.0), "young", young, "Pa", "MPa or GPa", 1e6);
  }

  void height(double value, double most) const {
    refuse_if(value > most, "height", value, "m", "cm or mm", 0.01);
  }

 private:
  const Case& input_;
  std::string table_;
};

template <class Entry, class Check>
void check_each(const Case& input, const std::vector<Entry>& entries, std::string_view table,
                const Check& check) {
  for (std::size_t n = 0; n < entries.size(); ++n)
    check(Slips(input, fmt::format("{}.{}", table, n)), entries[n]);
}

void check_rock(const Slips& slips, const BlockEntry& block) {
  slips.density("density", block.recipe.release.density);
  slips.friction("friction", block.recipe.release.friction);
}

// The key's value, if it is a number that applies.
std::optional<double> number_of(const Key& key) {
  if (!key.condition.holds) return {};
  if (const auto* number = std::get_if<double*>(&key.slot)) return **number;
  const auto* optional = std::get_if<std::optional<double>*>(&key.slot);
  return optional ? **optional : std::nullopt;
}

// Keys are known by their unit or their name, whichever model declares them.
void check_solid_key(const Case& input, const Slips& slips, double density, const Key& key,
                     double value) {
  const std::string_view name = key.name;
  const double cell = input.grid ? input.grid->cell : 0;
  // Benchmarks without units have a density of 1.
  if (key.unit == "kg/m³" && (name != "density" || value != 1)) slips.density(name, value);
  if (key.unit == "degrees") slips.angle(name, value);
  if (name == "young") slips.modulus(value, density);
  // A strength is in kPa if it is under 1 kPa and nothing beside the weight of a single cell.
  if (name == "cohesion" || name == "yield_pressure") {
    const double weight = density * norm(input.run.gravity) * cell;
    const double least = name == "cohesion" ? min(100.0, weight / 20) : min(1000.0, 2 * weight);
    slips.refuse_if(value >= 0.5 && value < least && is_round(value), name, value, "Pa", "kPa",
                    1000);
  }
  // No continuum has grains that are both stones and ten cells wide.
  if (name == "grain_size")
    slips.refuse_if(value > (input.grid ? clamp(10 * cell, 0.1, 5.0) : 5), name, value, "m", "mm",
                    1e-3);
  // With these, the water alone would fill more than the soil's whole volume.
  if (name.ends_with("_moisture"))
    slips.refuse_if(value >= 1 && value * density > 1000, name, value, "kg/kg", "per cent", 0.01);
}

void check_material(const Case& input, Material material) {
  const Slips slips(input, "material." + material.name);
  if (const auto* water = material.as<Water>()) {
    const bool is_gas = water->viscosity < 1e-4;
    if (!is_gas) slips.density("density", material.density);
    return;
  }
  for (const Key& key : keys_of(material)) {
    if (const std::optional<double> value = number_of(key))
      check_solid_key(input, slips, material.density, key, *value);
  }
}

// Barriers are sold by their kJ, from 100 to 10,000, and even a garden's fence takes a kilojoule.
void check_fence(const Slips& slips, const FenceEntry& fence) {
  const double capacity = fence.capacity;
  const bool is_class = fence.height >= 3 && capacity <= 1e4 && std::fmod(capacity, 500) == 0;
  const bool is_feeble =
      fence.height >= 1 && capacity >= 10 && capacity < 1000 && is_round(capacity);
  slips.height(fence.height, 150);
  slips.refuse_if(is_class || is_feeble, "capacity", capacity, "J", "kJ", 1000);
}

void check_forest(const Slips& slips, const ForestEntry& forest) {
  const double capacity = forest.stem_distribution.capacity;
  slips.height(forest.canopy.height, 150);
  slips.refuse_if(forest.diameter && is_too_weak_for_a_stem(capacity, *forest.diameter), "capacity",
                  capacity, "J", "kJ", 1000);
}

void check_grain_entry(const Slips& slips, const GrainsEntry& entry) {
  slips.density("density", entry.population.density);
  slips.modulus(entry.population.young, entry.population.density);
  slips.friction("friction", entry.population.friction);
}

void check_stage(const Slips& slips, const StageEntry& stage) {
  slips.density("particle.density", stage.erosion.law.density);
  slips.friction("particle.friction", stage.erosion.law.friction);
  slips.angle("side_slope", stage.tool.side_slope);
}

void check_size(const Case& input, const BlockRecipe& recipe, const Scene& scene, double site) {
  constexpr double kLargestBoulder = 10;  // m; a test may set such a block on a smaller pad
  constexpr double kLargestFall = 200;    // m, of one block from a source, on however large a map
  const double longest = min(max(site, kLargestBoulder),
                             recipe.source && recipe.cut.fragments <= 1 ? kLargestFall : kInfinity);
  // A volume replaces the shape's own size.
  if (recipe.release.is_fixed || !recipe.volumes.values.empty() ||
      recipe.volumes.law == VolumeLaw::kPower)
    return;
  for (const int shape : recipe.shapes) {
    const Vec3 size = scene.shapes[shape].surface.bounds().size();
    const double length = size[longest_axis(size)];
    if (length <= longest) continue;
    refuse(input, recipe.release.key(0),
           fmt::format("is {:.4g} m long, on a site of {:.4g} m, so it looks drawn in mm "
                       "or cm. Give it in m, or give its `volume`.",
                       length, site));
  }
}

}  // namespace

// A stem of 0.3 m would then break under 200 J, which is a stone of 20 kg that falls 1 m.
bool is_too_weak_for_a_stem(double capacity, double diameter) {
  return capacity < 7500 * std::pow(diameter, 3);
}

void check_units(const Case& input) {
  const double gravity = norm(input.run.gravity);
  Slips(input, "run")
      .refuse_if(gravity > 32.1 && gravity < 32.21, "gravity", gravity, "m/s²", "ft/s²", 0.3048);
  for (const GroundEntry& entry : input.grounds) {
    const Slips slips(input, "ground." + entry.name);
    slips.friction("friction", entry.ground.friction);
    slips.friction("friction_max", entry.ground.friction_max);
    slips.density("scar_density", entry.ground.scar_density);
  }
  for (const Material& material : input.materials) check_material(input, material);
  for (const SourceEntry& source : input.sources)
    Slips(input, "source." + source.name).angle("slope", source.slope);
  check_each(input, input.blocks, "block", check_rock);
  check_each(input, input.debris, "debris", [](const Slips& slips, const DebrisEntry& debris) {
    check_rock(slips, debris.block);
  });
  check_each(input, input.fills, "fill", [](const Slips& slips, const FillEntry& entry) {
    slips.angle("side_slope", entry.fill.side_slope);
  });
  check_each(input, input.fences, "fence", check_fence);
  check_each(input, input.forests, "forest", check_forest);
  check_each(input, input.grains, "grains", check_grain_entry);
  check_each(input, input.stages, "stage", check_stage);
  if (input.land) {
    const Slips slips(input, "land");
    slips.density("rocks.density", input.land->rock_density);
    slips.friction("rocks.friction", input.land->rock_friction);
  }
  // Even mercury has under 0.5 N/m.
  if (const auto& grains = input.granular) {
    Slips(input, "granular")
        .refuse_if(grains->surface_tension > 10, "surface_tension", grains->surface_tension, "N/m",
                   "mN/m", 1e-3);
  }
}

void check_block_sizes(const Case& input, const LoadedCase& loaded) {
  Box site = terrain_bounds(loaded.scene);
  if (input.domain) site.include(input.domain->box);
  if (site.empty()) return;
  const double length = site.size()[longest_axis(site.size())];
  for (const BlockRecipe& recipe : loaded.recipes.blocks)
    check_size(input, recipe, loaded.scene, length);
  for (const DebrisRecipe& debris : loaded.recipes.debris)
    check_size(input, debris.block, loaded.scene, length);
}

}  // namespace scree::io

// The keys of the domain, the grid and its points.
#include "scree/io/case/keys.hpp"

namespace scree::io {
namespace {

constexpr Range kAcute{.low = 0, .high = 90, .includes_high = false};

Key material_key(std::string& name) {
  return Key{"material", &name, "", "The NAME of a `[material.NAME]`"}.required();
}

std::vector<std::string_view> model_names() {
  std::vector<std::string_view> names{"sand", "elastic", "water", "soil"};
  ListedSolids().each([&](const auto& law) { names.push_back(law.kModel); });
  return names;
}

Keys listed_keys(Material& material) {
  Keys keys;
  material.listed.each([&]<class Law>(Law& law) {
    static const std::string with_model = "with model " + in_quotes(Law::kModel);
    const bool is_chosen = model_names()[static_cast<int>(material.model)] == Law::kModel;
    add_parameters(keys, law, {with_model, is_chosen});
  });
  return keys;
}

}  // namespace

Keys keys_of(Domain& domain) {
  const std::vector<std::string_view> kinds{"slip", "stick", "open"};
  return {
      Key{"box", &domain.box, "m", "Lowest and highest corner"}.required(),
      Key{"walls", one_of(domain.walls, kinds), "", "The four sides"},
      Key{"floor", one_of(domain.floor, kinds), "", "The bottom"},
      Key{"plane_strain", &domain.plane_strain, "",
          "One layer of points and nodes, or of grains, in x and z, as thick as the box"},
      Key{"periodic", one_of(domain.periodic, {"none", "x", "y", "xy"}), "",
          "Along these axes it has no sides, and grains that leave come in again opposite"},
  };
}

Keys keys_of(GridSettings& grid) {
  return {
      Key{"cell", &grid.cell, "m", "Edge of a cell"}.in(kPositive).required(),
      Key{"step", &grid.step, "s", "Step for points"}.in(kPositive).otherwise(
          "chosen from stability"),
      Key{"points_per_edge", &grid.points_per_edge, "", "Points along each edge of a cell"}.in(
          {.low = 1, .high = 4}),
      Key{"transfer_loss", &grid.transfer_loss, "",
          "The share of APIC's own damping that solids feel. [Less needs fewer "
          "cells](validation.md#what-resolution-you-need), but is noisier"}
          .in({.low = 0.01, .high = 1}),
      Key{"sleep", &grid.may_sleep, "",
          "[Tiles at rest](soil.md#sleeping-tiles) are skipped. They always are if a layer wakes"},
  };
}

Keys keys_of(Material& material) {
  const bool is_sand = material.model == scree::Model::kSand,
             is_water = material.model == scree::Model::kWater;
  const bool is_soil = material.model == scree::Model::kSoil;
  const Condition solid{R"(without model "water")", !is_water};
  const Condition grains{R"(with model "sand" or "soil")", is_sand || is_soil};
  const Condition soil{R"(with model "soil")", is_soil};
  const Condition sand{R"(with model "sand")", is_sand};
  const Condition water{R"(with model "water")", is_water};
  const Condition fast{"with `fast_friction_angle`", material.fast_friction_angle.has_value()};
  const Condition dilates{"with `dilatancy`", is_sand && material.dilatancy > 0};
  const Condition compressible{R"(with pressure "explicit")",
                               is_water && material.pressure == PressureMethod::kExplicit};
  const Keys keys{
      Key{"model", one_of(material.model, model_names()), "",
          "[Its law](methods.md#points). Sand is elastic up to a Drucker-Prager yield surface, and "
          "soil also compacts"},
      Key{"density", &material.density, "kg/m³", "Bulk density; of sand and soil, when dry"}
          .in(kPositive)
          .required(),
      Key{"young", &material.young, "Pa", "Young's modulus"}.in(kPositive).only(solid),
      Key{"poisson", &material.poisson, "", "Poisson's ratio"}
          .in({.low = -1, .high = 0.5, .includes_low = false, .includes_high = false})
          .only(solid),
      Key{"friction_angle", &material.friction_angle, "degrees",
          "Of internal friction; of soil, in a triaxial test"}
          .in(kAcute)
          .only(grains),
      Key{"match", one_of(material.match, {"plane-strain", "triaxial"}), "",
          "The test in which the sand shows that angle"}
          .only(sand),
      Key{"cohesion", &material.cohesion, "Pa", "Shear strength without pressure"}
          .in(kNotNegative)
          .only(grains),
      Key{"yield_pressure", &material.yield_pressure, "Pa",
          "The mean stress above which it compacts"}
          .in(kPositive)
          .only(soil),
      Key{"compressibility", &material.compressibility, "",
          "The share of its volume that it loses as that pressure grows by a factor of e"}
          .in({.low = 0.005, .high = 0.5})
          .only(soil),
      Key{"moisture", &material.moisture, "", "The mass of its water over that of its grains"}
          .in(kNotNegative)
          .only(soil),
      Key{"tested_moisture", &material.tested_moisture, "",
          "At which `cohesion` and `yield_pressure` were measured"}
          .in(kNotNegative)
          .only(soil)
          .otherwise("`moisture`"),
      Key{"halving_moisture", &material.halving_moisture, "",
          "The rise in moisture that halves those two"}
          .in({.low = 0.005})
          .only({"with `tested_moisture`", is_soil && material.tested_moisture.has_value()}),
      Key{"fast_friction_angle", &material.fast_friction_angle, "degrees",
          "Turns on μ(I): the angle rises from `friction_angle` to this in fast shear"}
          .in(kAcute)
          .only(sand)
          .otherwise("no rise"),
      Key{"inertial_number", &material.inertial_number, "", "At which half the rise is reached"}
          .in(kPositive)
          .only(fast),
      Key{"grain_size", &material.grain_size, "m",
          "Diameter of a grain. It sets the permeability too"}
          .in(kPositive)
          .only(grains),
      Key{"grain_density", &material.grain_density, "kg/m³", "Of the solid grains"}
          .in(kPositive)
          .only(grains),
      Key{"porosity", &material.porosity, "", "The share of the bed that water can fill"}
          .in({.low = 0.15, .high = 1, .includes_high = false})
          .only(sand)
          .otherwise("1 − `density` / `grain_density`"),
      Key{"fixed", &material.is_fixed, "", "It never moves: a porous wall"}.only(sand),
      Key{"damp_cohesion", &material.damp_cohesion, "Pa",
          "Added to `cohesion` while the sand is neither dry nor flooded"}
          .in(kNotNegative)
          .only(sand),
      Key{"dilatancy", &material.dilatancy, "",
          "Volume gained in a unit of shear, for a unit of packing above the critical one"}
          .in(kNotNegative)
          .only(sand),
      Key{"critical_packing", &material.critical_packing, "",
          "The solid share that slow shear tends to"}
          .in({.low = 0.2, .high = 0.85})
          .only(dilates),
      Key{"viscous_loosening", &material.viscous_loosening, "",
          "That packing falls by this times the viscous number, viscosity × shear rate / pressure"}
          .in(kNotNegative)
          .only(dilates),
      Key{"viscous_friction", &material.viscous_friction, "",
          "Under water, friction rises by this times the viscous number"}
          .in(kNotNegative)
          .only(sand),
      Key{"viscosity", &material.viscosity, "Pa s", "Dynamic viscosity"}
          .in(kNotNegative)
          .only(water),
      Key{"pressure", one_of(material.pressure, {"projection", "explicit"}), "",
          "Incompressible, by a PETSc solve; or weakly compressible, in short steps"}
          .only(water),
      Key{"sound_speed", &material.sound_speed, "m/s",
          "Ten times the fastest flow is usually enough"}
          .in(kPositive)
          .only(compressible),
  };
  return keys + listed_keys(material);
}

Keys keys_of(FillEntry& entry) {
  const bool lies_on_ground = entry.depth || entry.level;
  const Condition boxed{"without `depth`, `level` and `file`",
                        !lies_on_ground && !entry.drawing.file};
  return around_file(
      {material_key(entry.material),
       Key{"box", &entry.fill.box, "m", "Lowest and highest corner"}.only(boxed).required(),
       Key{"side_slope", &entry.fill.side_slope, "degrees",
           "The sides lean inward from the foot of the box at this angle"}
           .in({.low = 0, .high = 90, .includes_low = false})
           .only(boxed)
           .otherwise("upright sides"),
       Key{"depth", &entry.depth, "m", "A layer this deep, plumb over the highest ground"}
           .in(kPositive)
           .only({"without `level`", !entry.level}),
       Key{"level", &entry.level, "m",
           "Water up to this height, around the other fills and in their pores"},
       polygon_key(entry.drawing)
           .only({"with `depth` or `level`, without `file`", lies_on_ground && !entry.drawing.file})
           .otherwise("all of the ground")},
      entry.drawing,
      "With `depth` or `level`, a layer of polygons or a raster. Otherwise a closed mesh to fill",
      {up_key(entry.up).only({"with a mesh", !lies_on_ground && entry.drawing.file}),
       Key{"velocity", &entry.fill.velocity, "m/s", "At the start"},
       Key{"saturation", &entry.fill.saturation, "",
           "Of sand: 0 is dry, 1 fills its pores with the case's water, and between is damp"}
           .in(kFraction)});
}

Keys keys_of(InflowEntry& entry) {
  return {
      material_key(entry.material),
      Key{"box", &entry.box, "m", "Points leave the face that the velocity mostly points out of"}
          .required(),
      Key{"velocity", &entry.velocity, "m/s", "As they leave"}.required(),
      Key{"until", &entry.until, "s", "When it stops"}.in(kPositive).otherwise("never"),
  };
}

Keys keys_of(Probe& probe) {
  const bool has_box = probe.quantity >= ProbeQuantity::kForce;
  return {
      Key{"name", &probe.name, "", "Its column"}.required(),
      Key{"quantity", one_of(probe.quantity, {"pressure", "surface", "force", "flow", "stress"}),
          "",
          "The water's pressure or the height of its surface; the force of water, sand or grains; "
          "or "
          "[the grains' flow or stress](grains.md#results)"},
      Key{"position", &probe.position, "m", "For a surface, z plays no part"}
          .only({"for a pressure or a surface", !has_box})
          .required(),
      Key{"box", &probe.box, "m",
          "Around the terrain and the domain's faces that take a force, or the grains of a stress. "
          "A "
          "flow passes its thinnest side"}
          .only({"for the others", has_box})
          .required(),
  };
}

}  // namespace scree::io

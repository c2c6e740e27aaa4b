// The keys of the layered terrain.
#include "scree/io/case/keys.hpp"

namespace scree::io {
namespace {

using landscape::LayerMaterial;

constexpr Range kAngle{.low = 5, .high = 75};

Key hardness_key(std::string_view name, double& hardness) {
  return Key{name, &hardness, "", "Erosion is divided by this"}.in({.low = 1e-3, .high = 1e9});
}

}  // namespace

Choice layer_material_choice(LayerMaterial& material) {
  return one_of(material, {std::begin(landscape::kLayerMaterialNames),
                           std::end(landscape::kLayerMaterialNames) - 1});
}

Keys cover_keys(GroundNames& grounds, Condition when, std::string_view otherwise) {
  constexpr const char* kNames[] = {"grounds.bedrock", "grounds.weak", "grounds.rocks",
                                    "grounds.sand"};
  Keys keys;
  keys.reserve(landscape::kSolids);
  for (int s = 0; s < landscape::kSolids; ++s) {
    keys.push_back(
        Key{kNames[s], &grounds[s], "", "The NAME of the `[ground.NAME]` where that is on top"}
            .only(when)
            .otherwise(otherwise));
  }
  return keys;
}

Keys keys_of(LandEntry& entry) {
  landscape::Settings& land = entry.settings;
  return Keys{
             Key{"cell", &land.cell, "m", "The width of a column"}
                 .in({.low = 1e-4})
                 .otherwise("a raster's own"),
             Key{"floor", &land.floor, "m", "All below it is bedrock, and stays so"}.otherwise(
                 "under the terrain by a quarter of its height, or ten cells"),
             Key{"sea_level", &land.sea_level, "m", "All that is open below it is water"}.otherwise(
                 "no sea"),
             Key{"smoothing", &land.smoothing, "cells",
                 "Half the side of the box that smooths the surface"}
                 .in({.low = 1, .high = 8}),
             Key{"skin", &land.skin, "m", "What fills most of this depth is on top"}.in(kPositive),
             hardness_key("bedrock.hardness", land.hardness[LayerMaterial::kBedrock]),
             hardness_key("weak.hardness", land.hardness[LayerMaterial::kWeak]),
             hardness_key("rocks.hardness", land.hardness[LayerMaterial::kRocks]),
             Key{"rocks.repose", &land.rocks.stop, "degrees", "At which a slide stops"}.in(kAngle),
             Key{"rocks.start", &entry.rocks_start, "degrees", "At which one starts"}
                 .in(kAngle)
                 .otherwise("2 more"),
             Key{"rocks.size", &entry.rock_size, "m",
                 "The side of the cube that one rock and its pores fill"}
                 .in(kPositive)
                 .otherwise("no single rocks are made"),
             Key{"rocks.density", &entry.rock_density, "kg/m³", "Of those, as blocks"}.in(
                 kPositive),
             Key{"rocks.friction", &entry.rock_friction, "", "Between those"}.in(kNotNegative),
             hardness_key("sand.hardness", land.hardness[LayerMaterial::kSand]),
             Key{"sand.repose", &land.sand.stop, "degrees", "At which a slide stops"}.in(kAngle),
             Key{"sand.start", &entry.sand_start, "degrees", "At which one starts"}
                 .in(kAngle)
                 .otherwise("2 more"),
         } +
         cover_keys(entry.grounds, {}, "the first terrain's");
}

Keys keys_of(LayerEntry& layer) {
  return Keys{
             Key{"material", layer_material_choice(layer.material), "",
                 "Weak rock is a second bedrock, for strata"}
                 .required(),
             Key{"thickness", &layer.thickness, "m", "Plumb"}
                 .in(kNotNegative)
                 .only({"without `raster` or `level`", !layer.raster && !layer.level})
                 .required(),
             Key{"raster", &layer.raster, "",
                 "Of thicknesses in m, in the terrain's CRS. Nodata is none"},
             Key{"level", &layer.level, "m", "Fills the ground up to this height"}.only(
                 {"without `raster`", !layer.raster}),
             Key{"buried", &layer.is_buried, "",
                 "It replaces the highest bedrock, and the surface stays. For a survey that "
                 "already includes it"}
                 .only({"to a solid without `level`", !layer.level && is_solid(layer.material)}),
             Key{"wakes", &layer.wakes, "",
                 "The NAME of a `[material.NAME]` of soil. Where the layer is struck, it [becomes "
                 "points](soil.md) of that"}
                 .only({"to rocks or sand", is_loose(layer.material)})
                 .otherwise("never"),
         } +
         around_file({polygon_key(layer.drawing).otherwise("everywhere")}, layer.drawing,
                     "A layer of polygons, or a raster of classes", {});
}

}  // namespace scree::io

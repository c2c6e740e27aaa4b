// From the case's fills and inflows to the scene's.
#include <fmt/format.h>

#include "scree/io/case/load_fills.hpp"

namespace scree::io {
namespace {

// Around the ground that a layer or a level may lie on.
Box ground_under(const Case& input, const Scene& scene, const Area& area, const std::string& key) {
  Box box = terrain_bounds(scene);
  if (input.domain && input.domain->floor != Wall::kOpen) {
    Box floor = input.domain->box;
    floor.high.z = floor.low.z;
    box.include(floor);
  }
  if (box.empty()) {
    throw bad_input(fmt::format("{} has no ground to lie on. Add a [[terrain]], or a [domain].",
                                input.place(key)));
  }
  if (area.empty()) return box;
  Box column = bounds_of(area);
  column.low.z = -kInfinity;
  column.high.z = kInfinity;
  box = intersection(box, column);
  if (box.empty())
    throw bad_input(input.place(key) + " lies off the terrain. Move it, or check its CRS.");
  return box;
}

void lay_on_ground(const Case& input, const FillEntry& entry, const std::string& key,
                   const Scene& scene, Fill& fill) {
  fill.shape = entry.level ? FillShape::kLevel : FillShape::kLayer;
  fill.depth = entry.depth.value_or(0);
  fill.box = ground_under(input, scene, fill.area, key);
  fill.box.high.z = entry.level.value_or(fill.box.high.z + fill.depth);
  if (fill.box.high.z > fill.box.low.z) return;
  throw bad_input(fmt::format("{} is {} m, but the lowest ground is at {} m. Raise it.",
                              input.place(key + ".level"), fill.box.high.z, fill.box.low.z));
}

}  // namespace

void add_fills(const Case& input, const Georeference& place, const Warn& warn, Scene& scene) {
  for (const FillEntry& entry : input.fills) {
    const std::string key = fmt::format("fill.{}", scene.fills.size());
    Fill fill = entry.fill;
    fill.material = index_named(input.materials, entry.material);
    if (entry.depth || entry.level) {
      fill.area =
          read_drawing(input, entry.drawing, key, place, {{"depth", entry.depth}}, warn).area;
      if (entry.drawing.file && fill.area.empty())
        throw bad_input(input.place(key + ".file") + " has no polygons. Give a layer of polygons.");
      lay_on_ground(input, entry, key, scene, fill);
    } else if (entry.depth_file) {
      lay_depths(input, key, *entry.depth_file, place, warn, scene, fill);
    } else if (entry.from) {
      give_points(input, scene.fills.size(), place, warn, scene, fill);
    } else if (entry.drawing.file) {
      fill.shape = FillShape::kMesh;
      fill.mesh = placed(input, key + ".file",
                         [&] { return read_solid(*entry.drawing.file, entry.up, warn); });
      fill.box = fill.mesh.bounds();
    }
    scene.fills.push_back(std::move(fill));
  }
  for (const InflowEntry& entry : input.inflows) {
    const std::string key = fmt::format("inflow.{}", &entry - input.inflows.data());
    scene.fills.push_back({.material = index_named(input.materials, entry.material),
                           .box = entry.box,
                           .velocity = entry.velocity,
                           .saturation = entry.saturation,
                           .shape = FillShape::kInflow,
                           .until = entry.until.value_or(kInfinity),
                           .hydrograph = hydrograph_of(input, key, entry)});
  }
}

}  // namespace scree::io

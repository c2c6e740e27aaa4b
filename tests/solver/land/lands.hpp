// Small lands, made from formulas.
#pragma once

#include <numeric>

#include "scree/solver/geometry/primitives.hpp"
#include "scree/solver/landscape/layers/build.hpp"
#include "scree/solver/landscape/layers/edit.hpp"
#include "scree/tests/solver/geometry/mesh_checks.hpp"

namespace scree::test {

using landscape::EditMode;
using landscape::LayerMaterial;
using landscape::LayerStacks;
using landscape::ToolShape;

// Between -10 and 10 m in x and y.
inline LayerStacks plane_land(double gradient = 0, landscape::Settings settings = {.cell = 0.25}) {
  const std::array<double, 2> profile[] = {{-10, -10 * gradient}, {10, 10 * gradient}};
  settings.floor = settings.floor.value_or(-10 * fabs(gradient) - 12);
  const TerrainPiece pieces[] = {{.mesh = extrude_profile(profile, 20, false)}};
  return make_stacks(pieces, settings);
}

inline landscape::Tool box_tool(Vec3 low, Vec3 high) {
  return {.shape = ToolShape::kBox, .box = {low, high}};
}
inline landscape::Tool ball_tool(Vec3 centre, double radius) {
  return {.path = {centre}, .radius = radius};
}

inline LayerStacks with(const LayerStacks& stacks, const landscape::Tool& tool,
                        LayerMaterial material = LayerMaterial::kBedrock) {
  return edited(stacks, tool, {EditMode::kAdd, material});
}
inline LayerStacks without(const LayerStacks& stacks, const landscape::Tool& tool) {
  return edited(stacks, tool, {EditMode::kCarve});
}

inline double volume(const LayerStacks& stacks, LayerMaterial material) {
  return static_cast<double>(stacks.volumes()[index_of(material)]) * stacks.grid().unit();
}
inline double gain(const LayerStacks& before, const LayerStacks& after) {
  return static_cast<double>(after.solid_volume() - before.solid_volume()) * before.grid().unit();
}
inline double value_at(const LayerStacks& stacks, const std::vector<double>& values, Vec2 place) {
  return values.at(stacks.grid().column_at(place));
}

}  // namespace scree::test

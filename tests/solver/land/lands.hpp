// Small lands, made from formulas.
#pragma once

#include <numeric>

#include "scree/solver/geometry/primitives.hpp"
#include "scree/solver/landscape/layers/build.hpp"
#include "scree/solver/landscape/layers/edit.hpp"
#include "scree/tests/solver/geometry/mesh_checks.hpp"

namespace scree::test {

using land::Stacks;
using land::Stroke;
using land::Stuff;
using land::ToolShape;

// Between -10 and 10 m in x and y.
inline Stacks plane_land(double gradient = 0, land::Settings settings = {.cell = 0.25}) {
  const std::array<double, 2> profile[] = {{-10, -10 * gradient}, {10, 10 * gradient}};
  settings.floor = settings.floor.value_or(-10 * fabs(gradient) - 12);
  const TerrainPiece pieces[] = {{.mesh = extrude_profile(profile, 20, false)}};
  return make_stacks(pieces, settings);
}

inline land::Tool box_tool(Vec3 low, Vec3 high) {
  return {.shape = ToolShape::kBox, .box = {low, high}};
}
inline land::Tool ball_tool(Vec3 centre, double radius) {
  return {.path = {centre}, .radius = radius};
}

inline Stacks with(const Stacks& stacks, const land::Tool& tool, Stuff stuff = Stuff::kBedrock) {
  return edited(stacks, tool, {Stroke::kAdd, stuff});
}
inline Stacks without(const Stacks& stacks, const land::Tool& tool) {
  return edited(stacks, tool, {Stroke::kCarve});
}

inline double volume(const Stacks& stacks, Stuff stuff) {
  return static_cast<double>(stacks.volumes()[index_of(stuff)]) * stacks.grid().unit();
}
inline double gain(const Stacks& before, const Stacks& after) {
  return static_cast<double>(after.solid_volume() - before.solid_volume()) * before.grid().unit();
}
inline double value_at(const Stacks& stacks, const std::vector<double>& values, Vec2 place) {
  return values.at(stacks.grid().column_at(place));
}

}  // namespace scree::test

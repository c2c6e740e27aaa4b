// Makes layer stacks from a terrain, and lays blankets of material on them.
#pragma once

#include "scree/solver/landscape/layers/layer_stacks.hpp"
#include "scree/solver/landscape/layers/settings.hpp"
#include "scree/solver/scene/scene.hpp"

namespace scree::landscape {

// With more columns, their layers could not be numbered by an int.
inline constexpr double kMostColumns = 2.5e8;

// The square cells that cover the pieces. They are a lone raster's own, unless the settings give a
// size. The counts are doubles, since they may be too large for a grid that can be made.
struct GridExtent {
  Vec2 corner;
  double cell, columns, rows;
  bool is_raster;
};
GridExtent grid_extent_of(std::span<const TerrainPiece> pieces, const Settings& settings);

// The whole of the new land is bedrock.
LayerStacks make_stacks(std::span<const TerrainPiece> pieces, const Settings& settings);

struct Blanket {
  LayerMaterial material = LayerMaterial::kSand;
  Area area;  // empty for everywhere
  // Exactly one of these three is given, in m.
  std::optional<double> thickness, level;
  std::vector<double> thicknesses;  // for each column
  bool is_buried = false;           // it takes the place of the highest bedrock
};

LayerStacks laid(const LayerStacks& stacks, const Blanket& blanket);

// Removes a depth in m from the highest solids of each column.
LayerStacks stripped(const LayerStacks& stacks, const std::vector<double>& depths);

}  // namespace scree::landscape

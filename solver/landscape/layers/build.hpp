// Makes the stacks from a terrain, and lays layers on them.
#pragma once

#include "scree/solver/landscape/layers/layer_stacks.hpp"
#include "scree/solver/landscape/layers/settings.hpp"
#include "scree/solver/scene/scene.hpp"

namespace scree::landscape {

// More could not number their layers.
inline constexpr double kMostColumns = 2.5e8;

// Square cells over the pieces: a lone raster's own, unless the settings give a size. It may be too
// large to make, so `columns` and `rows` are told apart.
struct GridExtent {
  Vec2 corner;
  double cell, columns, rows;
  bool is_raster;
};
GridExtent grid_extent_of(std::span<const TerrainPiece> pieces, const Settings& settings);

// All is bedrock.
LayerStacks make_stacks(std::span<const TerrainPiece> pieces, const Settings& settings);

struct Blanket {
  LayerMaterial material = LayerMaterial::kSand;
  Area area;  // empty for everywhere
  // One of these three.
  std::optional<double> thickness, level;
  std::vector<double> thicknesses;  // for each column
  bool is_buried = false;           // it takes the place of the highest bedrock
};

LayerStacks laid(const LayerStacks& stacks, const Blanket& blanket);

// Without so many metres of each column's highest solids.
LayerStacks stripped(const LayerStacks& stacks, const std::vector<double>& depths);

}  // namespace scree::landscape

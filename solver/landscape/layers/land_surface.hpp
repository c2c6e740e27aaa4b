// The land as triangles, for blocks, points and pictures.
#pragma once

#include "scree/solver/landscape/layers/layer_stacks.hpp"
#include "scree/solver/landscape/layers/settings.hpp"

namespace scree::landscape {

struct LandSurface {
  TriangleMesh mesh;             // welded and wound
  std::vector<PerSolid> covers;  // at its vertices
};

LandSurface land_surface_of(const LayerStacks& stacks, const Settings& settings);

// The top of the water, which reaches a cell into its banks.
TriangleMesh water_of(const LayerStacks& stacks);

// For each triangle, the index of the solid that covers most of it.
std::vector<std::uint8_t> solids_on(const LandSurface& skin);

}  // namespace scree::landscape

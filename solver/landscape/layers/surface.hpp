// The land as triangles, for blocks, points and pictures.
#pragma once

#include "scree/solver/landscape/layers/settings.hpp"
#include "scree/solver/landscape/layers/stacks.hpp"

namespace scree::land {

struct Skin {
  TriangleMesh mesh;            // welded and wound
  std::vector<BySolid> covers;  // at its vertices
};

Skin skin_of(const Stacks& stacks, const Settings& settings);

// The top of the water, which reaches a cell into its banks.
TriangleMesh water_of(const Stacks& stacks);

// For each triangle, the index of the solid that covers most of it.
std::vector<std::uint8_t> solids_on(const Skin& skin);

}  // namespace scree::land

// The land as triangles and maps. Its smooth surface is an isosurface of the solid after box
// convolution (Peytavie et al. 2009).
#pragma once

#include "scree/solver/landscape/layers/layer_stacks.hpp"
#include "scree/solver/landscape/layers/settings.hpp"

namespace scree::landscape {

struct LandSurface {
  TriangleMesh mesh;             // welded and oriented
  std::vector<PerSolid> covers;  // at its vertices
};

LandSurface land_surface_of(const LayerStacks& stacks, const Settings& settings);

// The top of the water, which reaches a cell into its banks.
TriangleMesh water_of(const LayerStacks& stacks);

// For each triangle, the index of the solid that covers most of it.
std::vector<std::uint8_t> solids_on(const LandSurface& skin);

// For each column, 1 more than the index of the solid on top; 0 on nodata.
std::vector<double> cover_classes(const LayerStacks& stacks, const Settings& settings);

// The land as cubes of one cell or of several, each sampled in the column at its middle.
struct VoxelVolume {
  Vec3 origin;  // the centre of the first
  double spacing = 0;
  int size[3] = {};
  std::vector<float> solid;  // the share of each cube that is solid
  std::vector<std::uint8_t> material;
};
VoxelVolume volume_of(const LayerStacks& stacks, double most_cubes);

}  // namespace scree::landscape

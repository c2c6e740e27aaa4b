// The land's smooth surface, by box convolution (Peytavie et al. 2009), and what covers it.
#pragma once

#include "scree/solver/landscape/layers/layer_stacks.hpp"
#include "scree/solver/landscape/layers/settings.hpp"

namespace scree::landscape {

// Nodes over some of the columns, a cell apart in height too.
struct SampleGrid {
  int first[3] = {}, size[3] = {};

  SCREE_INLINE int count() const { return size[0] * size[1] * size[2]; }
};

// Off the round numbers, at which level ground tends to lie.
SCREE_INLINE double node_height(const ColumnGrid& grid, double k) {
  return (k + 0.382) * grid.cell;
}

// Over those columns, and as high as the surface reaches there. It is empty over nodata.
SampleGrid sample_grid_over(const LayerStacks& stacks, SampleGrid columns, int smoothing);

// At each node, with x running fastest: 2 V / (2 s)^3 - 1, where V is the solid inside the cube of
// half-side s = `smoothing` cells. It is NaN over nodata.
std::vector<float> convolved(const LayerStacks& stacks, const SampleGrid& samples, int smoothing);

// The shares of the solids that show at places on the surface.
std::vector<PerSolid> covers_at(const LayerStacks& stacks, const std::vector<Vec3>& places,
                                const Settings& settings);

// For each column, 1 more than the index of the solid on top; 0 on nodata.
std::vector<double> cover_classes(const LayerStacks& stacks, const Settings& settings);

// For each column, the height of its highest water, or NaN.
std::vector<double> water_levels(const LayerStacks& stacks);

// Cubes of one cell or of several, as the column at the middle of each has them.
struct VoxelVolume {
  Vec3 origin;  // the centre of the first
  double spacing = 0;
  int size[3] = {};
  std::vector<float> solid;  // its share
  std::vector<std::uint8_t> material;
};
VoxelVolume volume_of(const LayerStacks& stacks, double most_cubes);

}  // namespace scree::landscape

// Cubes over the land's columns, each of which holds a whole number of ticks: how much of it is
// solid, or how far its centre is from the surface. A binary voxel counts like a dense one, but
// shows only whether it is half full.
#pragma once

#include "scree/solver/landscape/erosion/bed.hpp"

namespace scree::erosion {

// Those of a column follow each other.
struct Voxels {
  // A distance is held to so many voxels.
  static constexpr int kBand = 3;

  landscape::LayerStacksView land;
  Form form;
  int bottom, full;  // ticks: under the first voxel, and in one
  int levels;
  int* values;

  SCREE_INLINE int count() const { return land.grid.size() * levels; }
  SCREE_INLINE int middle(int k) const { return bottom + k * full + full / 2; }
  SCREE_INLINE bool is_distance() const { return form == Form::kDistance; }

  // Negative in the solid. For a density it runs from -1/2 to 1/2.
  SCREE_INLINE double openness(int voxel) const {
    const double share = static_cast<double>(values[voxel]) / full;
    if (form == Form::kBinary) return share >= 0.5 ? -0.5 : 0.5;
    return is_distance() ? share : 0.5 - share;
  }

  // Below, west, east, south, north and above. Where there is none, the voxel itself.
  SCREE_INLINE int beside(int voxel, int side) const {
    const int k = voxel % levels, column = voxel / levels;
    if (side == 0) return k > 0 ? voxel - 1 : voxel;
    if (side == 5) return k + 1 < levels ? voxel + 1 : voxel;
    const int other = land.grid.beside(column, side - 1);
    return land.has_ground(other) ? other * levels + k : voxel;
  }

  // The level of the surface between voxel k of a column and the next, of which one is solid. For a
  // density, the two keep their volume.
  SCREE_INLINE int crossing(int column, int k) const {
    const double below = openness(column * levels + k), above = openness(column * levels + k + 1);
    const double share =
        is_distance() ? below / (below - above) : 0.5 + (below <= 0 ? -1 : 1) * (below + above);
    return middle(k) + static_cast<int>(share * full);
  }
};

// Without its values.
Voxels voxels_over(const landscape::LayerStacks& stacks, Form form, double top);
void fill_from_stacks(const Voxels& voxels);
// Uses the tally for its own ends afterwards.
void apply_changes(const Voxels& voxels, const VolumeChanges& changes);
// Columns in which `before` has the same values stay as they are.
landscape::LayerStacks stacks_from(const Voxels& voxels, const Array<int>& before,
                                   const landscape::LayerStacks& stacks,
                                   landscape::LayerMaterial deposit);

}  // namespace scree::erosion

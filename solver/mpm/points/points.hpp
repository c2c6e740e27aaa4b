// This rank's points, sorted by tile.
#pragma once

#include "scree/solver/core/device.hpp"
#include "scree/solver/mpm/points/bin.hpp"
#include "scree/solver/parallel/partition.hpp"

namespace scree::mpm {

// Consecutive batches of one material and colour, which can scatter at the same time.
struct Pass {
  int material, first, count;
  bool at_border;  // their patches may have nodes that other ranks hold too
};

struct SortBuffers;

struct Points {
  Array<Bin> bins;
  DualArray<Batch> batches;
  std::vector<Pass> passes;
  int bin_count = 0;
  std::int64_t count = 0;
  bool in_teams = false;                      // a host maps work to them as a GPU would
  int water = -1;                             // the material
  std::shared_ptr<SortBuffers> sort_buffers;  // a GPU keeps them, since it allocates slowly

  std::vector<Pass> solid_passes() const {
    std::vector<Pass> solid = passes;
    std::erase_if(solid, [&](const Pass& pass) { return pass.material == water; });
    return solid;
  }

  // Merges groups of points into batches, and returns the slot (bin x lanes + lane) at which each
  // group starts. The bins are left to the caller.
  std::vector<int> arrange(std::span<const Batch> groups, const Partition& partition);
};

std::vector<WeightedKey> weights_of(std::span<const Batch> groups);

struct Exited {
  double count = 0, mass = 0;
};

struct PointRows {
  double rows[kRows];
};

struct NewPoint {
  int material;
  PointRows point;
  int quiet_steps = 0;  // as its batch's
};

// The same on all ranks.
struct Additions {
  std::span<const NewPoint> new_points;
  std::vector<Batch> empty_batches;  // which only make the grid reach there
};

// Collective. Moves each point to its tile, on the rank that now owns it, and removes those outside
// `keep`, and those of batches that have been taken off the list. No point may have gone farther
// than the next tile.
Exited sort(const Space& space, Points& points, GridGeometry spacing, const Box& keep,
            const Additions& additions, Partition& partition, const Communicator& ranks);

}  // namespace scree::mpm

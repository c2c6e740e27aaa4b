// This rank's points, sorted by tile.
#pragma once

#include "scree/solver/core/device.hpp"
#include "scree/solver/core/saved_state.hpp"
#include "scree/solver/mpm/points/point_material.hpp"
#include "scree/solver/parallel/partition.hpp"

namespace scree::mpm {

// Consecutive batches of one material and colour. Their P2Gs can run at the same time.
struct Pass {
  int material, first, count;
  bool at_border;  // their patches may have nodes that other ranks hold too
};

// Points move by the leapfrog method, so their stored positions are half a step ahead of their
// velocities. That makes free fall exact.
struct Leapfrog {
  double lead = 0;  // s
  Box closed;       // the domain's closed faces

  // The position at the time of the velocity, which results show.
  SCREE_INLINE Vec3 position_of(Point point) const {
    const Vec3 position = point.vector(kPosition) - lead * point.vector(kVelocity);
    return each_min(each_max(position, closed.low), closed.high);
  }
};

struct SortBuffers;

// The memory of one material's bins. They are consecutive among all of this rank's bins.
struct BinPool {
  std::vector<PointField> state_fields;
  Array<double> values;
  int first_bin = 0, bin_count = 0;
};

struct Points {
  // Starts with the scene's materials, and without points.
  explicit Points(const Scene& scene);

  DualArray<PointMaterial> materials;
  std::vector<BinPool> pools;  // one for each material
  DualArray<Batch> batches;
  std::vector<Pass> passes;
  int bin_count = 0;
  std::int64_t count = 0;
  Leapfrog leapfrog;
  bool in_teams = false;                      // whether a host maps work to them as a GPU would
  std::shared_ptr<SortBuffers> sort_buffers;  // a GPU keeps them, since it allocates slowly

  const PointMaterial& material_of(const Pass& pass) const { return materials.host[pass.material]; }
  std::vector<Pass> solid_passes() const {
    std::vector<Pass> solid = passes;
    std::erase_if(solid, [&](const Pass& pass) { return material_of(pass).is_water; });
    return solid;
  }

  // Merges groups of points into batches, and makes room for their bins, which the caller fills.
  // Returns the slot (bin x lanes + lane) at which each group starts.
  std::vector<int> arrange(std::span<const Batch> groups, const Partition& partition);
  // The batch, with its points in the bins from `first_bin` on.
  Batch placed(Batch batch, int first_bin) const;
  void clear_bins(const Space& space) const;
};

std::int64_t count_points(std::span<const Batch> batches);

// Calls body(point, material, n) in a kernel, where n numbers the points of these batches from 0.
template <class Body>
void for_each_point(const Space& space, const char* label, std::span<const Batch> batches,
                    const Body& body) {
  DualArray<Batch> listed;
  DualArray<std::int64_t> starts;
  listed.host.assign(batches.begin(), batches.end());
  for (std::int64_t before = 0; const Batch& batch : batches)
    starts.host.push_back(std::exchange(before, before + batch.count));
  const Array<Batch> batch = listed.to_device();
  const Array<std::int64_t> start = starts.to_device();
  parallel_for(
      space, label, listed.size(), KOKKOS_LAMBDA(int b) {
        for (int p = 0; p < batch(b).count; ++p) body(batch(b)[p], batch(b).material, start(b) + p);
      });
  space.fence();
}

// Returns `width` values for each point of these batches. A kernel writes them by calling
// read(point, material, values).
template <class Value, class Read>
std::vector<Value> read_points(const Space& space, const char* label,
                               std::span<const Batch> batches, int width, const Read& read) {
  DualArray<Value> values;
  Value* const out = values.resize(count_points(batches) * width).data();
  for_each_point(
      space, label, batches, KOKKOS_LAMBDA(Point point, int material, std::int64_t n) {
        read(point, material, out + n * width);
      });
  return std::move(values.to_host(space));
}

std::vector<WeightedKey> weights_of(std::span<const Batch> groups);

struct Exited {
  double count = 0, mass = 0;
};

struct NewPoint {
  int material;
  PointRows point;
  int quiet_steps = 0, body = 0;  // as its batch's
};

// What a sort adds. It must be the same on all ranks.
struct Additions {
  std::span<const NewPoint> new_points;
  std::vector<Batch> empty_batches;  // which only make the grid reach there
};

// Collective. Moves each point to its tile, on the rank that now owns it, and removes those outside
// `keep`, and those of batches that have been taken off the list. No point may have gone farther
// than the next tile.
Exited sort(const Space& space, Points& points, GridGeometry spacing, const Box& keep,
            const Additions& additions, Partition& partition, const Communicator& ranks);

void save_points(const Space& space, const Points& points, const Partition& partition,
                 Snapshot& snapshot);

// Collective. On as many ranks as saved them, each point returns to its rank and its lane.
void restore_points(const Space& space, const SavedState& saved, Points& points,
                    Partition& partition, const Communicator& ranks);

}  // namespace scree::mpm

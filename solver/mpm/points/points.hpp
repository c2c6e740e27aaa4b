// This rank's points, sorted by tile.
#pragma once

#include "scree/solver/core/algorithms.hpp"
#include "scree/solver/core/saved_state.hpp"
#include "scree/solver/mpm/points/point_material.hpp"
#include "scree/solver/parallel/partition.hpp"
#include "scree/solver/terrain/world.hpp"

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
  GridGeometry spacing;

  // The position at the time of the velocity, which results show.
  SCREE_INLINE Vec3 position_of(Point point) const { return spacing.in_period(stored(point)); }
  SCREE_INLINE Vec3 displacement_of(Point point, int start_row) const {
    return stored(point) - point.vector(start_row);
  }

  SCREE_INLINE Vec3 stored(Point point) const {
    const Vec3 position = point.vector(kPosition) - lead * point.vector(kVelocity);
    return each_min(each_max(position, closed.low), closed.high);
  }
};

GridGeometry geometry_of(const Scene& scene);

struct SortBuffers;
struct ArrangeBuffers;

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
  DeviceArray<Batch> batches;
  std::vector<Pass> passes;
  int bin_count = 0;
  std::int64_t count = 0;
  Leapfrog leapfrog;
  bool in_teams = false;  // whether a host maps work to them as a GPU would
  // A GPU keeps these, since it allocates slowly.
  std::shared_ptr<SortBuffers> sort_buffers;
  std::shared_ptr<ArrangeBuffers> arrange_buffers;

  const PointMaterial& material_of(const Pass& pass) const { return materials.host[pass.material]; }
  std::vector<Pass> solid_passes() const {
    std::vector<Pass> solid = passes;
    std::erase_if(solid, [&](const Pass& pass) { return material_of(pass).is_water; });
    return solid;
  }

  // Merges groups of points into batches, and makes room for their bins, which the caller fills.
  // Gives each group the slot (bin x lanes + lane) at which it starts. One with a negative count
  // is left out.
  void arrange(const Space& space, const Array<Batch>& groups, const Partition& partition,
               const Array<int>& slots);
  // The same, from the host.
  std::vector<int> arrange(const Space& space, const std::vector<Batch>& groups,
                           const Partition& partition);
  void clear_bins(const Space& space) const;
};

std::int64_t count_points(std::span<const Batch> batches);

// Whether a rank is sure to own all the tiles from `low` to `high`.
SCREE_INLINE bool owns_all(const Subdomain& own, const GridGeometry& spacing, Tile low, Tile high) {
  return own.contains(low.cell(), high.cell()) && (own.count == 0 || !spacing.wraps(low, high));
}

// The GPU threads that share a batch.
inline constexpr int kBatchLanes = 128;

// Calls body(point, material) in a kernel, for all points.
template <class Body>
void for_all_points(const Space& space, const char* label, const Points& points, const Body& body) {
  const Array<Batch> batches = points.batches.device();
  parallel_for_lanes<kBatchLanes>(
      space, label, points.batches.size(), KOKKOS_LAMBDA(int b, Lane lane) {
        const Batch batch = batches(b);
        for (const int p : lane.of(batch.count)) body(batch[p], batch.material);
      });
}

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
  fence(space);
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

std::vector<WeightedCell> weights_of(std::span<const Batch> groups);

// Where points stay in the scene.
struct Keep {
  Box box = kAllSpace;
  // On the device. It is given if the terrain has a raster, and no floor lies under that.
  const WorldView* world = nullptr;
  double margin = 0;  // m

  // A point that has run off a raster has exited once it is that far below the rim. It would
  // otherwise fall on under the slope, to its very foot.
  SCREE_INLINE bool has_fallen_off(Vec3 place) const {
    if (!world || world->terrain.ground_below(place + Vec3{0, 0, margin}) > -kInfinity)
      return false;
    const SignedDistance nearest = world->terrain.signed_distance(place);
    return -nearest.distance * nearest.normal.z > margin;
  }
};

// How far this rank's points are from where the last sort put them.
struct Drift {
  double cells = 0;       // beyond its tile, of the farthest point
  bool has_left = false;  // whether any has exited
};

Drift measure_drift(const Space& space, const Points& points, GridGeometry spacing,
                    const Keep& keep);

struct NewPoint {
  int material;
  PointRows point;
  int quiet_steps = 0, body = 0;  // as its batch's
};

struct SortRequest {
  // Without this, the rank's points stay in their batches. They are then copied only if the cuts
  // move, or to make room for others.
  bool moves_points = true;
  Keep keep;                             // Points outside it are removed.
  std::span<const NewPoint> new_points;  // the same on all ranks
  std::vector<Batch> empty_batches;      // They only make the grid reach there, on any rank.
};

struct SortOutcome {
  double exited = 0, exited_mass = 0;
  double copied = 0;  // 1 if this rank has copied its points
};

// Collective. Moves each point to its tile, on the rank that now owns it, and removes those of
// batches that have been taken off the list. No point may have gone farther than the next tile.
SortOutcome sort(const Space& space, Points& points, GridGeometry spacing,
                 const SortRequest& request, Partition& partition, const Communicator& ranks);

void save_points(const Space& space, const Points& points, const Partition& partition,
                 Snapshot& snapshot);

// Collective. On as many ranks as saved them, each point returns to its rank and its lane.
void restore_points(const Space& space, const SavedState& saved, Points& points,
                    Partition& partition, const Communicator& ranks);

}  // namespace scree::mpm

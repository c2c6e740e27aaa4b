// Where a crowd's manifolds lie in memory, and the tables in which they travel.
//
// Each block keeps its own manifolds, so a sleeping block costs no work, and a migrating one takes
// its contacts along. Lists that outgrow their place move to the end of a pool. The holes
// that they leave are removed now and then.
#pragma once

#include "scree/solver/core/algorithms.hpp"
#include "scree/solver/dem/crowd/contact_manifold.hpp"

namespace scree::dem::crowd {

// A bump allocator for kernels.
template <class T>
struct Pool {
  T* items;
  int* used;
  int capacity;

  SCREE_INLINE T& operator[](int index) const { return items[index]; }
  // Returns the first index, or -1 if there is no room.
  SCREE_INLINE int allocate(int count) const {
    const int first = Kokkos::atomic_fetch_add(used, count);
    return first + count <= capacity ? first : -1;
  }
};

// A block's part of the pool of manifolds. The first is always with the ground.
struct ManifoldRange {
  int first = 0, count = 0, capacity = 0;
};

struct Manifolds {
  ManifoldRange* ranges;
  Pool<ContactManifold> pool;
  Pool<ManifoldPoint> points;
  Pool<Bond> bonds;

  SCREE_INLINE int count(int block) const { return ranges[block].count; }
  SCREE_INLINE ContactManifold& of(int block, int n) const { return pool[ranges[block].first + n]; }
  SCREE_INLINE ContactManifold& ground(int block) const { return of(block, 0); }
  SCREE_INLINE ManifoldPoint& point(const ContactManifold& manifold, int p) const {
    return points[manifold.first_point + p];
  }

  // Replaces a manifold's points. Each old force passes to the nearest new point.
  SCREE_INLINE void set_points(ContactManifold& manifold, ManifoldPoint* fresh, int count) const {
    for (int old = 0; old < manifold.point_count && count > 0; ++old) {
      const ManifoldPoint& before = point(manifold, old);
      const auto apart = [&](int p) { return norm_squared(fresh[p].anchor_a - before.anchor_a); };
      int nearest = 0;
      for (int p = 1; p < count; ++p) nearest = apart(p) < apart(nearest) ? p : nearest;
      fresh[nearest].force = fresh[nearest].force + before.force;
    }
    manifold.point_count = static_cast<short>(count);
    if (count == 0) manifold.normal_force = 0, manifold.rolling_torque = Vec3{};
    if (count > manifold.point_capacity)
      manifold.first_point = points.allocate(count), manifold.point_capacity = manifold.point_count;
    for (int p = 0; p < count; ++p) point(manifold, p) = fresh[p];
  }
};

// A row of a table, with the id of the block that it belongs to.
template <class T>
struct Owned {
  int id = 0;
  T item;

  static void serialize(auto& self, const auto& visit) {
    visit("id", self.id);
    T::serialize(self.item, visit);
  }
};

// What a crowd keeps of a block besides its contacts.
struct CrowdState {
  int wake_level = 0;
  int cost = 0;   // its contact points in the last step, for the partition
  int owner = 0;  // the rank that packed it
  DragInterval drag;
  Vec3 ground_origin;  // where it was when its contacts with the ground were found

  static void serialize(auto& self, const auto& visit) {
    visit("wake_level", self.wake_level);
    visit("cost", self.cost);
    visit("owner", self.owner);
    visit("drag", self.drag);
    visit("ground_origin", self.ground_origin);
  }
};

// All that a crowd keeps of some blocks, for migration and checkpoints. Each table is sorted by id.
// Points and bonds are in the order of their manifolds.
struct CrowdTables {
  std::vector<Owned<CrowdState>> states;
  std::vector<Owned<ContactManifold>> manifolds;
  std::vector<Owned<ManifoldPoint>> points;
  std::vector<Owned<Bond>> bonds;

  // Calls visit(name in a checkpoint, table).
  void each(const auto& visit) {
    visit("crowd/states", states);
    visit("crowd/manifolds", manifolds);
    visit("crowd/points", points);
    visit("crowd/bonds", bonds);
  }
};

// Reads the rows of this rank's blocks, also from the fixed slots of Scree 0.1.
CrowdTables read_crowd_tables(const SavedState& saved, const std::vector<bool>& is_own);

class ManifoldStore {
 public:
  // It is valid until the next call of any other method.
  Manifolds view() const;

  // Makes sure that the narrow phase cannot run out of points, or of bonds if it `makes_bonds`.
  void reserve_for_narrow_phase(const Space& space, bool makes_bonds);
  // After the broad phase: enlarges the pool of manifolds and returns true, if that has run out.
  bool grow_if_full(const Space& space);
  // Whether holes may take up a fifth of the pools.
  bool is_fragmented(const Space& space);
  // Removes the holes, as packing and unpacking would, but on the device.
  void compact(const Space& space);

  // The tables' states say which blocks there are. Unpacking replaces all that the store holds.
  void pack(CrowdTables& tables) const;
  void unpack(const CrowdTables& tables);

 private:
  enum Counter { kManifolds, kPoints, kBonds };

  Array<ManifoldRange> ranges_;
  Array<ContactManifold> pool_;
  Array<ManifoldPoint> points_;
  Array<Bond> bonds_;
  mutable DualArray<int> used_;  // of each pool
  int packed_size_ = 0;          // manifolds and points, when they last had no holes
};

}  // namespace scree::dem::crowd

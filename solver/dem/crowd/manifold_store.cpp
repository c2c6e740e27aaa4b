#include "scree/solver/dem/crowd/manifold_store.hpp"

namespace scree::dem::crowd {
namespace {

template <class T>
Array<T> first_of(const Array<T>& array, int count) {
  return Array<T>(array.data(), min(count, static_cast<int>(array.size())));
}

// The spare room costs a host no memory until it is used.
template <class T>
void reserve(Array<T>& pool, int used, int wanted) {
  if (wanted <= static_cast<int>(pool.size())) return;
  const Array<T> grown =
      uninitialised_array<T>("scree::dem::crowd::pool", 2 * static_cast<std::size_t>(wanted));
  const auto kept = first_of(pool, used);
  Kokkos::deep_copy(first_of(grown, static_cast<int>(kept.size())), kept);
  device_traffic += {.fences = 1, .launches = 1};
  pool = grown;
}

// Returns an empty pool with room for so many items.
template <class T>
Array<T> pool_for(int count) {
  Array<T> pool;
  reserve(pool, 0, count);
  return pool;
}

// Makes a pool from a table, and calls adjust(item, id) on each item in turn.
template <class T>
Array<T> pool_of(const std::vector<Owned<T>>& table, const auto& adjust) {
  constexpr std::size_t kBatchSize = 4096;
  const Array<T> pool = pool_for<T>(static_cast<int>(table.size()));
  std::vector<T> batch;
  for (std::size_t n = 0; n < table.size(); batch.clear()) {
    T* const place = pool.data() + n;
    for (; n < table.size() && batch.size() < kBatchSize; ++n)
      adjust(batch.emplace_back(table[n].item), table[n].id);
    upload(Space(), batch.data(), place, batch.size());
  }
  return pool;
}

}  // namespace

Manifolds ManifoldStore::view() const {
  const auto pool = [&]<class T>(const Array<T>& array, Counter counter) {
    return Pool<T>{array.data(), used_.device().data() + counter, static_cast<int>(array.size())};
  };
  return {ranges_.data(), pool(pool_, kManifolds), pool(points_, kPoints), pool(bonds_, kBonds)};
}

void ManifoldStore::reserve_for_narrow_phase(const Space& space, bool makes_bonds) {
  const std::vector<int>& used = used_.to_host(space);
  // A pair has up to four points, and each block's manifold with the ground has four more.
  const int most = 4 * (used[kManifolds] + static_cast<int>(ranges_.size()));
  reserve(points_, used[kPoints], used[kPoints] + most);
  if (makes_bonds) reserve(bonds_, used[kBonds], used[kBonds] + used[kManifolds]);
}

bool ManifoldStore::grow_if_full(const Space& space) {
  int& used = used_.to_host(space)[kManifolds];
  const int capacity = static_cast<int>(pool_.size());
  if (used <= capacity) return false;
  reserve(pool_, capacity, std::exchange(used, capacity));
  used_.to_device();
  return true;
}

bool ManifoldStore::is_fragmented(const Space& space) {
  const std::vector<int>& used = used_.to_host(space);
  return used[kManifolds] + used[kPoints] > packed_size_ + packed_size_ / 4;
}

void ManifoldStore::pack(CrowdTables& tables) const {
  const std::vector<int>& used = used_.to_host(Space());
  const std::vector<ManifoldRange> ranges = copy_to_host(ranges_);
  const std::vector<Bond> bonds = copy_to_host(first_of(bonds_, used[kBonds]));
  const auto add_rows = [&](std::span<const ContactManifold> pool,
                            std::span<const ManifoldPoint> points) {
    tables.manifolds.reserve(pool.size());
    tables.points.reserve(points.size());
    for (std::size_t i = 0; i < ranges.size(); ++i) {
      const int id = tables.states[i].id;
      for (ContactManifold manifold : pool.subspan(ranges[i].first, ranges[i].count)) {
        for (int p = 0; p < manifold.point_count; ++p)
          tables.points.push_back({id, points[manifold.first_point + p]});
        // Threads allocate bonds in any order, which must not reach a checkpoint.
        if (manifold.bond >= 0)
          tables.bonds.push_back({id, bonds[std::exchange(manifold.bond, 0)]});
        tables.manifolds.push_back({id, manifold});
      }
    }
  };
  read_on_host(first_of(pool_, used[kManifolds]), [&](auto pool) {
    read_on_host(first_of(points_, used[kPoints]), [&](auto points) { add_rows(pool, points); });
  });
}

// One pool at a time is copied, to save memory.
void ManifoldStore::compact(const Space& space) {
  std::vector<int>& used = used_.to_host(space);
  const Manifolds old = view();
  const auto pool = pool_for<ContactManifold>(used[kManifolds]);
  used[kManifolds] = parallel_scan(
      space, "scree::dem::crowd::compact_manifolds", static_cast<int>(ranges_.size()),
      KOKKOS_LAMBDA(int i, int& before, bool is_final) {
        const int count = old.count(i);
        for (int n = 0; is_final && n < count; ++n) pool(before + n) = old.of(i, n);
        if (is_final) old.ranges[i] = {before, count, count};
        before += count;
      });
  pool_ = pool;
  const auto points = pool_for<ManifoldPoint>(used[kPoints]);
  used[kPoints] = parallel_scan(
      space, "scree::dem::crowd::compact_points", used[kManifolds],
      KOKKOS_LAMBDA(int m, int& before, bool is_final) {
        ContactManifold& manifold = pool(m);
        for (int p = 0; is_final && p < manifold.point_count; ++p)
          points(before + p) = old.point(manifold, p);
        if (is_final) manifold.first_point = before, manifold.point_capacity = manifold.point_count;
        before += manifold.point_count;
      });
  points_ = points;
  used_.to_device();
  packed_size_ = used[kManifolds] + used[kPoints];
}

void ManifoldStore::unpack(const CrowdTables& tables) {
  pool_ = {}, points_ = {};
  std::vector<ManifoldRange> ranges(tables.states.size());
  int manifolds = 0, points = 0, bonds = 0;
  std::size_t i = 0;
  pool_ = pool_of(tables.manifolds, [&](ContactManifold& manifold, int id) {
    while (tables.states.at(i).id != id) ranges.at(++i).first = manifolds;
    ranges[i].capacity = ++ranges[i].count, ++manifolds;
    manifold.first_point = std::exchange(points, points + manifold.point_count);
    manifold.point_capacity = manifold.point_count;
    if (manifold.bond >= 0) manifold.bond = bonds++;
  });
  points_ = pool_of(tables.points, [](ManifoldPoint&, int) {});
  bonds_ = pool_of(tables.bonds, [](Bond&, int) {});
  ranges_ = copy_to_device("scree::dem::crowd::ranges", ranges);
  used_.host = {manifolds, points, bonds};
  used_.to_device();
  packed_size_ = manifolds + points;
}

}  // namespace scree::dem::crowd

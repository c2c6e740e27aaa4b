// Lays out the batches: kernels sort the groups of points, merge those of one tile, and give each
// batch its bins. The host learns only where the passes start.
#include "scree/solver/mpm/points/points.hpp"

namespace scree::mpm {

// The first batch of a pass.
struct PassStart {
  int kind, batch, bin;
};

struct PoolPlace {
  double* values;
  int rows, first_bin;
};

struct ArrangeBuffers {
  Collection<SortItem> order;
  Collection<int> heads;  // where each batch starts in the order
  Collection<PassStart> passes;
  DualArray<PoolPlace> pools;
};

namespace {

// Passes are ordered by their material, by whether they lie at the border, and then by colour. Two
// bodies in one tile reach the same nodes, so each body has colours of its own.
constexpr int kColours = 1024;
SCREE_INLINE int kind_of_pass(int material, bool at_border, int colour) {
  return (2 * material + (at_border ? 1 : 0)) * kColours + colour;
}
int material_of_kind(int kind) { return kind / kColours / 2; }
bool is_kind_at_border(int kind) { return kind / kColours % 2 == 1; }

Array<SortItem> sort_groups(const Space& space, const Array<Batch>& groups, const Subdomain& own,
                            GridGeometry spacing, Collection<SortItem>& order) {
  // A single thread needs no colours, and without them it finds the last batch's nodes still in the
  // cache. A GPU needs none either, since its teams add atomically.
  const bool coloured = kRunsOnHost && Space().concurrency() > 1;
  order.collect(
      space, "scree::mpm::list_groups", static_cast<int>(groups.size()),
      KOKKOS_LAMBDA(int g, const Appender<SortItem>& append) {
        const Batch& group = groups(g);
        if (group.count < 0) return;
        const Tile tile = group.tile;
        const bool is_inside =
            owns_all(own, spacing, diagonal_from(tile, -1), diagonal_from(tile, 1));
        const int colour = coloured ? kPatchTiles * group.body + tile.colour() : 0;
        append({tile.key(), kind_of_pass(group.material, !is_inside, colour), group.body, g});
      });
  sort_items(space, order.items());
  return order.items();
}

// The groups of the nth batch lie from heads(n) to here in the order.
SCREE_INLINE int end_of_batch(const Array<int>& heads, const Array<SortItem>& order, int b) {
  return b + 1 < static_cast<int>(heads.size()) ? heads(b + 1) : static_cast<int>(order.size());
}

}  // namespace

void Points::arrange(const Space& space, const Array<Batch>& groups, const Partition& partition,
                     const Array<int>& slots) {
  const auto buffers = arrange_buffers ? arrange_buffers : std::make_shared<ArrangeBuffers>();
  if (!kRunsOnHost) arrange_buffers = buffers;
  const Array<SortItem> order =
      sort_groups(space, groups, partition.subdomain(), leapfrog.spacing, buffers->order);
  const Array<int> heads = buffers->heads.collect(
      space, "scree::mpm::find_batches", static_cast<int>(order.size()),
      KOKKOS_LAMBDA(int n, const Appender<int>& append) {
        if (n == 0 || !order(n).has_key_of(order(n - 1))) append(n);
      });
  const Array<Batch> merged = batches.resize(heads.size());
  count = parallel_reduce(
      space, "scree::mpm::merge_groups", batches.size(), KOKKOS_LAMBDA(int b, std::int64_t& sum) {
        Batch batch = groups(order(heads(b)).index);
        for (int n = heads(b) + 1; n < end_of_batch(heads, order, b); ++n) {
          batch.count += groups(order(n).index).count;
          batch.quiet_steps = min(batch.quiet_steps, groups(order(n).index).quiet_steps);
        }
        merged(b) = batch;
        sum += batch.count;
      });
  bin_count = parallel_scan(
      space, "scree::mpm::number_bins", batches.size(),
      KOKKOS_LAMBDA(int b, int& before, bool is_final) {
        if (is_final) merged(b).first_bin = before;
        before += bins_for(merged(b).count);
      });
  std::vector<PassStart> starts = copy_to_host(buffers->passes.collect(
      space, "scree::mpm::find_passes", batches.size(),
      KOKKOS_LAMBDA(int b, const Appender<PassStart>& append) {
        const int kind = order(heads(b)).major;
        if (b == 0 || kind != order(heads(b - 1)).major) append({kind, b, merged(b).first_bin});
      }));

  starts.push_back({0, batches.size(), bin_count});
  passes.clear();
  for (BinPool& pool : pools) pool.bin_count = 0;
  for (std::size_t n = 0; n + 1 < starts.size(); ++n) {
    const auto [kind, batch, bin] = starts[n];
    passes.push_back(
        {material_of_kind(kind), batch, starts[n + 1].batch - batch, is_kind_at_border(kind)});
    pools[material_of_kind(kind)].bin_count += starts[n + 1].bin - bin;
  }
  buffers->pools.host.clear();
  for (int m = 0, before = 0; m < materials.size(); ++m) {
    BinPool& pool = pools[m];
    const int rows = materials.host[m].rows;
    pool.first_bin = std::exchange(before, before + pool.bin_count);
    ensure_capacity(pool.values, "scree::mpm::bins", std::size_t{kLanes} * rows * pool.bin_count);
    buffers->pools.host.push_back({pool.values.data(), rows, pool.first_bin});
  }

  const Array<PoolPlace> places = buffers->pools.to_device();
  parallel_for(
      space, "scree::mpm::place_batches", batches.size(), KOKKOS_LAMBDA(int b) {
        Batch& batch = merged(b);
        const PoolPlace pool = places(batch.material);
        batch.rows = pool.rows;
        batch.bins =
            pool.values + std::size_t{kLanes} * pool.rows * (batch.first_bin - pool.first_bin);
        for (int n = heads(b), slot = batch.first_bin * kLanes; n < end_of_batch(heads, order, b);
             ++n) {
          slots(order(n).index) = slot;
          slot += groups(order(n).index).count;
        }
      });
}

std::vector<int> Points::arrange(const Space& space, const std::vector<Batch>& groups,
                                 const Partition& partition) {
  const Array<int> slots = uninitialised_array<int>("scree::mpm::slots", groups.size());
  const Array<Batch> listed = copy_to_device("scree::mpm::groups", groups);
  arrange(space, listed, partition, slots);
  return copy_to_host(slots);
}

}  // namespace scree::mpm

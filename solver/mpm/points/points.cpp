#include "scree/solver/mpm/points/points.hpp"

#include <algorithm>
#include <map>
#include <tuple>
#include <unordered_map>

namespace scree::mpm {

Points::Points(const Scene& scene) : in_teams(scene.grid.in_teams) {
  for (int m = 0; m < std::ssize(scene.materials); ++m) {
    materials.host.emplace_back(scene, m);
    pools.push_back({state_fields(scene, m)});
  }
  materials.to_device();
}

std::vector<int> Points::arrange(std::span<const Batch> groups, const Partition& partition) {
  // A single thread needs no colours, and without them it finds the last batch's nodes still in the
  // cache. A GPU needs none either, since its teams add atomically.
  const bool coloured = kRunsOnHost && Space().concurrency() > 1;
  // Two bodies in one tile reach the same nodes, so each body has colours of its own.
  using Kind = std::tuple<int, bool, int>;  // of a pass: its material, at_border and colour
  std::vector<std::tuple<Kind, TileKey, int, int>> order;
  std::vector<Batch> merged;
  std::vector<int> batch_of, slots;  // for each group; the slots count from its batch at first
  std::map<std::pair<int, int>, std::unordered_map<TileKey, int>> merged_index;
  for (const Batch& group : groups) {
    const Tile tile = group.tile;

    const auto [entry, is_new] =
        merged_index[{group.material, group.body}].try_emplace(tile.key(), merged.size());
    if (is_new) {
      const bool at_border = !partition.owns((tile - kDiagonal).key(), (tile + kDiagonal).key());
      order.emplace_back(
          Kind{group.material, at_border, coloured ? kPatchTiles * group.body + tile.colour() : 0},
          entry->first, group.body, entry->second);
      merged.push_back({tile, group.material, 0, 0, group.quiet_steps, group.body});
    }
    Batch& batch = merged[batch_of.emplace_back(entry->second)];
    slots.push_back(std::exchange(batch.count, batch.count + group.count));
    batch.quiet_steps = min(batch.quiet_steps, group.quiet_steps);
  }
  std::ranges::sort(order);

  for (BinPool& pool : pools) pool.bin_count = 0;
  for (const Batch& batch : merged) pools[batch.material].bin_count += bins_for(batch.count);
  for (int m = 0, before = 0; m < materials.size(); ++m) {
    BinPool& pool = pools[m];
    pool.first_bin = std::exchange(before, before + pool.bin_count);
    ensure_capacity(pool.values, "scree::mpm::bins",
                    std::size_t{kLanes} * materials.host[m].rows * pool.bin_count);
  }

  batches.host.clear();
  passes.clear();
  bin_count = 0;
  count = 0;
  Kind last_kind;
  for (const auto& [kind, key, body, index] : order) {
    Batch& batch = merged[index];
    if (std::exchange(last_kind, kind) != kind || passes.empty())
      passes.push_back({batch.material, batches.size(), 0, std::get<bool>(kind)});
    ++passes.back().count;
    batch = placed(batch, std::exchange(bin_count, bin_count + bins_for(batch.count)));
    count += batch.count;
    batches.host.push_back(batch);
  }
  batches.to_device();
  for (std::size_t g = 0; g < slots.size(); ++g) slots[g] += merged[batch_of[g]].first_bin * kLanes;
  return slots;
}

Batch Points::placed(Batch batch, int first_bin) const {
  const BinPool& pool = pools[batch.material];
  batch.first_bin = first_bin;
  batch.rows = materials.host[batch.material].rows;
  batch.bins = pool.values.data() + std::size_t{kLanes} * batch.rows * (first_bin - pool.first_bin);
  return batch;
}

// The spare capacity is left alone, so that it takes no memory.
void Points::clear_bins(const Space& space) const {
  for (int m = 0; m < materials.size(); ++m) {
    const std::size_t used = std::size_t{kLanes} * materials.host[m].rows * pools[m].bin_count;
    Kokkos::deep_copy(space, Array<double>(pools[m].values.data(), used), 0.0);
  }
}

std::int64_t count_points(std::span<const Batch> batches) {
  std::int64_t count = 0;
  for (const Batch& batch : batches) count += batch.count;
  return count;
}

std::vector<WeightedKey> weights_of(std::span<const Batch> groups) {
  constexpr double kAwake = 16;  // times the cost of a point that sleeps
  std::vector<WeightedKey> weights;
  weights.reserve(groups.size());
  for (const Batch& group : groups)
    weights.push_back({group.tile.key(), (group.is_asleep() ? 1 : kAwake) * group.count});
  return weights;
}

}  // namespace scree::mpm

#include "scree/solver/mpm/points/points.hpp"

#include <algorithm>
#include <tuple>
#include <unordered_map>

namespace scree::mpm {

std::vector<int> Points::arrange(std::span<const Batch> groups, const Partition& partition) {
  // One thread needs no colours, and without them it finds its neighbour's nodes still in cache. A
  // GPU needs none either, since its teams add atomically.
  const bool coloured = kRunsOnHost && Space().concurrency() > 1;
  using Kind = std::tuple<bool, int, int>;  // of pass: at the border, material and colour
  std::vector<std::tuple<Kind, TileKey, int>> order;
  std::vector<Batch> merged;
  std::vector<int> batch_of, slots;  // for each group; the slots count from its batch at first
  std::vector<std::unordered_map<TileKey, int>> merged_index;  // for each material
  for (const Batch& group : groups) {
    const Tile tile = group.tile;
    if (group.material >= std::ssize(merged_index)) merged_index.resize(group.material + 1);
    const auto [entry, is_new] =
        merged_index[group.material].try_emplace(tile.key(), merged.size());
    if (is_new) {
      const bool at_border = !partition.owns((tile - kDiagonal).key(), (tile + kDiagonal).key());
      order.emplace_back(Kind{at_border, group.material, coloured ? tile.colour() : 0},
                         entry->first, entry->second);
      merged.push_back({tile, group.material, 0, 0, group.quiet_steps});
    }
    Batch& batch = merged[batch_of.emplace_back(entry->second)];
    slots.push_back(std::exchange(batch.count, batch.count + group.count));
    batch.quiet_steps = min(batch.quiet_steps, group.quiet_steps);
  }
  std::ranges::sort(order);

  batches.host.clear();
  passes.clear();
  bin_count = 0;
  count = 0;
  Kind last_kind;
  for (const auto& [kind, key, index] : order) {
    Batch& batch = merged[index];
    if (std::exchange(last_kind, kind) != kind || passes.empty())
      passes.push_back({batch.material, batches.size(), 0, std::get<bool>(kind)});
    ++passes.back().count;
    batch.first_bin = std::exchange(bin_count, bin_count + bins_for(batch.count));
    count += batch.count;
    batches.host.push_back(batch);
  }
  batches.to_device();
  for (std::size_t g = 0; g < slots.size(); ++g) slots[g] += merged[batch_of[g]].first_bin * kLanes;
  return slots;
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

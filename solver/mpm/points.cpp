#include "scree/solver/mpm/points.hpp"

#include <algorithm>
#include <tuple>

namespace scree::mpm {

std::vector<int> Points::arrange(std::span<const Batch> groups, const Partition& partition) {
  // One thread needs no colours, and without them it finds its neighbour's nodes still in cache. A
  // GPU needs none either, since its teams add atomically.
  const bool coloured = kRunsOnHost && Space().concurrency() > 1;
  using Kind = std::tuple<bool, int, int>;  // of pass: at the border, material and colour
  std::vector<std::tuple<Kind, TileKey, int>> order;
  order.reserve(groups.size());
  for (const Batch& group : groups) {
    const Tile tile = group.tile;
    const bool at_border = !partition.owns((tile - kDiagonal).key(), (tile + kDiagonal).key());
    order.emplace_back(Kind{at_border, group.material, coloured ? tile.colour() : 0}, tile.key(),
                       order.size());
  }
  std::ranges::sort(order);

  std::vector<Batch>& all = batches.host;
  all.clear();
  passes.clear();
  bin_count = 0;
  count = 0;
  std::vector<int> slots(groups.size());
  Kind last_kind;
  for (const auto& [kind, key, index] : order) {
    const Batch& group = groups[index];
    if (std::exchange(last_kind, kind) != kind || passes.empty()) {
      passes.push_back({group.material, batches.size(), 0, std::get<bool>(kind)});
    }
    if (passes.back().count == 0 || all.back().tile != group.tile) {
      all.push_back({group.tile, group.material, 0, bin_count, group.calm});
      ++passes.back().count;
    }
    Batch& batch = all.back();
    slots[index] = batch.first_bin * kLanes + batch.count;
    batch.count += group.count;
    batch.calm = min(batch.calm, group.calm);
    count += group.count;
    bin_count = batch.first_bin + bins_for(batch.count);
  }
  batches.to_device();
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

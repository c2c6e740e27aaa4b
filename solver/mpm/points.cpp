#include "scree/solver/mpm/points.hpp"

#include <algorithm>
#include <numeric>
#include <tuple>

namespace scree::mpm {

namespace {

// One thread needs no colours, and without them it finds its neighbour's nodes still in cache.
int colour_of(Tile tile) { return Space().concurrency() > 1 ? tile.colour() : 0; }

}  // namespace

std::vector<int> Points::arrange(std::span<const Batch> groups) {
  std::vector<std::tuple<int, int, TileKey, int>> order;
  order.reserve(groups.size());
  for (const Batch& group : groups) {
    order.emplace_back(group.material, colour_of(group.tile), group.tile.key(), order.size());
  }
  std::ranges::sort(order);

  std::vector<Batch>& all = batches.host;
  all.clear();
  passes.clear();
  bin_count = 0;
  count = 0;
  std::vector<int> slots(groups.size());
  for (const auto& [material, colour, key, index] : order) {
    const Batch& group = groups[index];
    if (all.empty() || all.back().material != material || colour_of(all.back().tile) != colour) {
      passes.push_back({material, batches.size(), 0});
    }
    if (passes.back().count == 0 || all.back().tile != group.tile) {
      all.push_back({group.tile, material, 0, bin_count});
      ++passes.back().count;
    }
    Batch& batch = all.back();
    slots[index] = batch.first_bin * kLanes + batch.count;
    batch.count += group.count;
    count += group.count;
    bin_count = batch.first_bin + bins_for(batch.count);
  }
  batches.to_device();
  return slots;
}

void balance(Partition& partition, std::span<const Batch> groups, const Ranks& ranks) {
  std::vector<WeightedKey> weights;
  weights.reserve(groups.size());
  for (const Batch& group : groups) weights.push_back({group.tile.key(), 1.0 * group.count});
  partition.balance(std::move(weights), ranks);
}

}  // namespace scree::mpm

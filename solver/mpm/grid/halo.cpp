#include "scree/solver/mpm/grid/halo.hpp"

namespace scree::mpm {

void Halo::connect(std::span<const Tile> tiles, const Partition& partition,
                   const Communicator& ranks) {
  // Another rank can hold a tile only if it owns points whose patch covers it.
  std::vector<Claim> claims;
  for (int t = 0; t < std::ssize(tiles) && ranks.size() > 1; ++t) {
    const TileKey key = tiles[t].key();
    if (!partition.owns((tiles[t] - kDiagonal).key(), key))
      claims.push_back({key, partition.owner(key), t});
  }
  exchange_.connect(ranks, claims);
  // The lowest rank that holds a tile owns it.
  owned_.assign(tiles.size(), true);
  for (const auto& shared : exchange_.receivers())
    owned_[shared.item] = shared.from_lower_ranks == 0;
}

void Halo::begin_sum(const Space& space, const NodeFields& fields) {
  exchange_.begin<Vec4, kTileNodes>(
      space, fields.count * kTileNodes,
      KOKKOS_LAMBDA(int tile, int k) { return fields.value(tile, k); });
}

void Halo::end_sum(const Space& space, const NodeFields& fields) {
  exchange_.end<Vec4, kTileNodes>(
      space, KOKKOS_LAMBDA(int tile, int k, const Copies<Vec4>& copies) {
        fields.value(tile, k) = copies.sum_with(fields.value(tile, k));
      });
}

}  // namespace scree::mpm

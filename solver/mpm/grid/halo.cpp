#include "scree/solver/mpm/grid/halo.hpp"

namespace scree::mpm {

void Halo::connect(std::span<const Tile> tiles, const Partition& partition,
                   const Communicator& ranks, std::span<const int> bodies) {
  // Another rank can hold a tile only if it owns points whose patch covers it.
  std::vector<Claim> claims;
  for (int t = 0; t < std::ssize(tiles) && ranks.size() > 1; ++t) {
    const TileKey key = tiles[t].key();
    if (!partition.owns((tiles[t] - kDiagonal).key(), key))
      claims.push_back({.key = key,
                        .home = partition.owner(key),
                        .item = t,
                        .part = bodies.empty() ? 0 : bodies[t]});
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

void Halo::unite(const Space& space, const Array<std::uint64_t>& bits) {
  exchange_.begin<std::uint64_t>(space, 1, KOKKOS_LAMBDA(int tile, int) { return bits(tile); });
  exchange_.end<std::uint64_t>(
      space, KOKKOS_LAMBDA(int tile, int, const Copies<std::uint64_t>& copies) {
        for (int copy = 0; copy < copies.count; ++copy) bits(tile) |= copies[copy];
      });
}

}  // namespace scree::mpm

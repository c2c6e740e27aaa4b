#include "scree/solver/mpm/grid/halo.hpp"

#include "scree/solver/mpm/points/points.hpp"

namespace scree::mpm {

void Halo::connect(const Space& space, const Array<Tile>& tiles, GridGeometry spacing,
                   const Partition& partition, const Communicator& ranks, const int* bodies) {
  const Array<char> owned = owned_.resize(tiles.size());
  fill_array(space, owned, 1);
  if (ranks.size() == 1) return;
  // Another rank can hold a tile only if it owns points whose patch covers it.
  const Subdomain own = partition.subdomain();
  border_.collect(
      space, "scree::mpm::find_border", static_cast<int>(tiles.size()),
      KOKKOS_LAMBDA(int t, const Appender<BorderTile>& append) {
        if (!owns_all(own, spacing, diagonal_from(tiles(t), -1), tiles(t)))
          append({tiles(t), t, bodies ? bodies[t] : 0});
      });
  std::vector<Claim> claims;
  for (const auto& [tile, index, body] : copy_to_host(border_.items()))
    claims.push_back(
        {.key = tile.key(), .home = partition.owner(tile.cell()), .item = index, .part = body});
  exchange_.connect(ranks, claims);
  // The lowest rank that holds a tile owns it.
  const auto shared = exchange_.receivers_on_device();
  parallel_for(
      space, "scree::mpm::find_owned", static_cast<int>(shared.size()),
      KOKKOS_LAMBDA(int n) { owned(shared(n).item) = shared(n).from_lower_ranks == 0 ? 1 : 0; });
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

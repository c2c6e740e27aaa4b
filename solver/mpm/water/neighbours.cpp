#include "scree/solver/mpm/water/neighbours.hpp"

#include <map>

namespace scree::water {
namespace {

using mpm::Tile;
using mpm::TileKey;

SCREE_INLINE Tile beside(Tile tile, int direction, const mpm::GridGeometry& spacing) {
  const int axis = axis_of(direction), sign = sign_of(direction);
  return spacing.in_period(tile +
                           Tile{axis == 0 ? sign : 0, axis == 1 ? sign : 0, axis == 2 ? sign : 0});
}

// Offers the owned tiles that other ranks may hold or border, and asks for those that this rank
// holds or borders.
std::vector<Claim> claims_of(const Space& space, const mpm::Grid& grid, const Partition& partition,
                             Collection<TileClaim>& found) {
  const Subdomain own = partition.subdomain();
  const mpm::TileLookup lookup = grid.lookup();
  const Array<Tile> tiles = grid.tiles().device();
  const Array<char> owned = grid.owned().device();
  found.collect(
      space, "scree::water::find_claims", lookup.count,
      KOKKOS_LAMBDA(int t, const Appender<TileClaim>& append) {
        const Tile tile = tiles(t);
        if (owns_all(own, lookup.spacing, diagonal_from(tile, -2), diagonal_from(tile, 1))) return;
        append({tile, t, owned(t) != 0});
        for (int direction = 0; direction < kDirections && owned(t) != 0; ++direction) {
          const Tile next = beside(tile, direction, lookup.spacing);
          if (lookup.find(next) == mpm::Grid::kAbsent) append({next, Claim::kNewGhost, false});
        }
      });
  std::map<TileKey, Claim> by_key;
  for (const auto& [tile, item, is_owner] : copy_to_host(found.items()))
    by_key[tile.key()] = {tile.key(), partition.owner(tile.cell()), item, is_owner, !is_owner};
  std::vector<Claim> claims;
  claims.reserve(by_key.size());
  for (const auto& [key, one] : by_key) claims.push_back(one);
  return claims;
}

}  // namespace

void NodeGraph::connect(const Space& space, const mpm::Grid& grid, const Partition& partition,
                        const Communicator& ranks) {
  const mpm::TileLookup lookup = grid.lookup();
  planar_ = grid.spacing().planar;
  ghosts_.host.clear();
  if (ranks.size() > 1) {
    std::vector<Claim> claims = claims_of(space, grid, partition, claims_);
    halo_.connect(ranks, claims, lookup.count);
    for (const Claim& claim : claims) {
      if (claim.item >= lookup.count) ghosts_.host.push_back({claim.key, claim.item});
    }
  }
  const Array<GhostTile> ghosts = ghosts_.to_device();
  const int empty = empty_tile_ = lookup.count + ghosts_.size();

  const Array<Tile> tiles = grid.tiles().device();
  const Array<char> is_owned = grid.owned().device();
  held_.collect(
      space, "scree::water::list_held", lookup.count,
      KOKKOS_LAMBDA(int t, const Appender<int>& append) { append(t); });
  const Array<int> owned = owned_.collect(
      space, "scree::water::list_owned", lookup.count,
      KOKKOS_LAMBDA(int t, const Appender<int>& append) {
        if (is_owned(t) != 0) append(t);
      });
  const auto neighbours = reserve_view(neighbours_, "scree::water::neighbours", lookup.count);
  parallel_for(
      space, "scree::water::find_neighbours", owned_.size() * kDirections, KOKKOS_LAMBDA(int n) {
        const int tile = owned(n / kDirections), direction = n % kDirections;
        const Tile next = beside(tiles(tile), direction, lookup.spacing);
        int& index = neighbours(tile).tiles[direction] = lookup.find(next);
        if (index != mpm::Grid::kAbsent) return;
        const int ghost = binary_search(static_cast<int>(ghosts.size()), next.key(),
                                        [&](int g) { return ghosts(g).key; });
        index = ghost < 0 ? empty : ghosts(ghost).index;
      });
}

}  // namespace scree::water

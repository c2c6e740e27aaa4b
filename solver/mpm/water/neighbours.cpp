#include "scree/solver/mpm/water/neighbours.hpp"

#include <map>
#include <numeric>

namespace scree::water {
namespace {

using mpm::Tile;
using mpm::TileKey;

Tile beside(Tile tile, int direction) {
  const int axis = axis_of(direction), sign = sign_of(direction);
  return tile + Tile{axis == 0 ? sign : 0, axis == 1 ? sign : 0, axis == 2 ? sign : 0};
}

// Offers the owned tiles that other ranks may hold or border, and asks for those that this rank
// holds or borders.
std::vector<Claim> claims_of(const mpm::Grid& grid, const Partition& partition) {
  std::map<TileKey, Claim> by_key;
  const auto claim = [&](TileKey key, int item, bool is_owner) {
    by_key[key] = {key, partition.owner(key), item, is_owner, !is_owner};
  };
  for (int t = 0; t < std::ssize(grid.tiles()); ++t) {
    const Tile tile = grid.tiles()[t];
    if (partition.owns((tile - mpm::kDiagonal - mpm::kDiagonal).key(),
                       (tile + mpm::kDiagonal).key()))
      continue;
    claim(tile.key(), t, grid.owns(t));
    for (int direction = 0; direction < kDirections && grid.owns(t); ++direction) {
      const Tile next = beside(tile, direction);
      if (grid.find(next) == mpm::Grid::kAbsent) claim(next.key(), Claim::kNewGhost, false);
    }
  }
  std::vector<Claim> claims;
  claims.reserve(by_key.size());
  for (const auto& [key, one] : by_key) claims.push_back(one);
  return claims;
}

}  // namespace

void NodeGraph::connect(const mpm::Grid& grid, const Partition& partition,
                        const Communicator& ranks) {
  const std::span<const Tile> tiles = grid.tiles();
  planar_ = grid.spacing().planar;
  std::map<TileKey, int> places;
  for (const Tile& tile : tiles) places.emplace(tile.key(), places.size());

  std::vector<Claim> claims = claims_of(grid, partition);
  halo_.connect(ranks, claims, static_cast<int>(tiles.size()));
  for (const Claim& claim : claims) {
    if (claim.item != Claim::kNewGhost) places.emplace(claim.key, claim.item);
  }
  empty_tile_ = static_cast<int>(places.size());

  held_.host.resize(tiles.size());
  std::iota(held_.host.begin(), held_.host.end(), 0);
  owned_.host = held_.host;
  std::erase_if(owned_.host, [&](int tile) { return !grid.owns(tile); });
  neighbours_.host.resize(tiles.size());
  for (const int tile : owned_.host) {
    for (int direction = 0; direction < kDirections; ++direction) {
      const auto found = places.find(beside(tiles[tile], direction).key());
      neighbours_.host[tile].tiles[direction] = found == places.end() ? empty_tile_ : found->second;
    }
  }
  owned_.to_device(), held_.to_device(), neighbours_.to_device();
}

}  // namespace scree::water

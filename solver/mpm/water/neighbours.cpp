// The rank that owns a tile's key hears who owns the tile, and tells those who ask.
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

struct Notice {
  static constexpr int kWanted = -1;
  TileKey key;
  int slot;  // in what the owner offers
};

struct Answer {
  TileKey key;
  RemoteIndex owner;
};

std::vector<std::vector<Answer>> answer(const std::vector<std::vector<Notice>>& notices) {
  std::map<TileKey, RemoteIndex> owners;
  for (int rank = 0; rank < std::ssize(notices); ++rank) {
    for (const auto& [key, slot] : notices[rank]) {
      if (slot != Notice::kWanted) owners[key] = {rank, slot};
    }
  }
  std::vector<std::vector<Answer>> answers(notices.size());
  for (std::size_t rank = 0; rank < notices.size(); ++rank) {
    for (const auto& [key, slot] : notices[rank]) {
      if (slot == Notice::kWanted && owners.contains(key))
        answers[rank].push_back({key, owners[key]});
    }
  }
  return answers;
}

// Offers the owned tiles that other ranks may hold or border, and asks for those that this rank
// holds or borders.
std::vector<std::vector<Notice>> notices_of(const mpm::Grid& grid, const Partition& partition,
                                            int rank_count, std::vector<int>& offered) {
  std::map<TileKey, int> slots;
  for (int t = 0; t < std::ssize(grid.tiles()); ++t) {
    const Tile tile = grid.tiles()[t];
    if (partition.owns((tile - mpm::kDiagonal - mpm::kDiagonal).key(),
                       (tile + mpm::kDiagonal).key()))
      continue;
    slots[tile.key()] = grid.owns(t) ? static_cast<int>(offered.size()) : Notice::kWanted;
    if (!grid.owns(t)) continue;
    offered.push_back(t);
    for (int direction = 0; direction < kDirections; ++direction) {
      if (grid.find(beside(tile, direction)) == mpm::Grid::kAbsent)
        slots[beside(tile, direction).key()] = Notice::kWanted;
    }
  }
  std::vector<std::vector<Notice>> notices(rank_count);
  for (const auto& [key, slot] : slots) notices[partition.owner(key)].push_back({key, slot});
  return notices;
}

enum class Direction { kPack, kUnpack };

void copy_tiles(const Space& space, Direction direction, const Array<int>& tiles, int width,
                const Array<double>& field, const Array<double>& packed) {
  parallel_for(
      space, "scree::water::copy_tiles", static_cast<int>(tiles.size()), KOKKOS_LAMBDA(int slot) {
        double* in_field = &field(std::size_t{1} * tiles(slot) * width);
        double* in_packed = &packed(std::size_t{1} * slot * width);
        const double* from = direction == Direction::kPack ? in_field : in_packed;
        double* to = direction == Direction::kPack ? in_packed : in_field;
        for (int n = 0; n < width; ++n) to[n] = from[n];
      });
}

}  // namespace

void NodeGraph::connect(const mpm::Grid& grid, const Partition& partition,
                        const Communicator& ranks) {
  const std::span<const Tile> tiles = grid.tiles();
  planar_ = grid.spacing().planar;
  std::map<TileKey, int> places;
  for (const Tile& tile : tiles) places.emplace(tile.key(), places.size());

  offered_tiles_.host.clear();
  fetched_tiles_.host.clear();
  if (ranks.size() > 1) {
    const auto notices = notices_of(grid, partition, ranks.size(), offered_tiles_.host);
    std::vector<RemoteIndex> wanted;
    for (const auto& [key, owner] : joined(ranks.alltoall(answer(ranks.alltoall(notices))))) {
      fetched_tiles_.host.push_back(places.try_emplace(key, places.size()).first->second);
      wanted.push_back(owner);
    }
    fetch_ = ranks.make_star_forest(wanted, offered_tiles_.size());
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
  for (DualArray<int>* list : {&owned_, &held_, &offered_tiles_, &fetched_tiles_})
    list->to_device();
  neighbours_.to_device();
}

void NodeGraph::share(const Space& space, const Array<double>& field, int width) {
  copy_tiles(space, Direction::kPack, offered_tiles_.device(), width, field,
             offered_.resize(offered_tiles_.host.size() * width));
  fetched_.resize(fetched_tiles_.host.size() * width);
  fetch_->begin(offered_.to_host(space).data(), fetched_.host.data(), width);
  fetch_->end();
  copy_tiles(space, Direction::kUnpack, fetched_tiles_.device(), width, field,
             fetched_.to_device());
}

}  // namespace scree::water

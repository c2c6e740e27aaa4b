// The rank that owns a tile's key keeps its register, and tells each holder of the others.
#include "scree/solver/mpm/grid/halo.hpp"

#include <map>

namespace scree::mpm {
namespace {

constexpr int kDoublesInTile = kTileNodes * sizeof(Quad) / sizeof(double);

struct Claim {
  TileKey key;
  int slot;
};

struct OtherHolder {
  int slot;  // of the rank that is told
  RemoteIndex copy;
};

// For each claimant, the other holders of each of its tiles, by rank.
std::vector<std::vector<OtherHolder>> answer(const std::vector<std::vector<Claim>>& claims) {
  std::map<TileKey, std::vector<RemoteIndex>> holders;
  for (int rank = 0; rank < std::ssize(claims); ++rank) {
    for (const Claim& claim : claims[rank]) holders[claim.key].push_back({rank, claim.slot});
  }
  std::vector<std::vector<OtherHolder>> answers(claims.size());
  for (const auto& [key, copies] : holders) {
    for (const RemoteIndex& told : copies) {
      for (const RemoteIndex& other : copies) {
        if (other.rank != told.rank) answers[told.rank].push_back({told.index, other});
      }
    }
  }
  return answers;
}

void offer_tiles(const Space& space, const Array<SharedTile>& shared, const NodeFields& fields,
                 const Array<Quad>& offered) {
  parallel_for_lanes<kTileNodes>(
      space, "scree::mpm::offer_tiles", static_cast<int>(shared.size()),
      KOKKOS_LAMBDA(int s, Lane lane) {
        for (int f = 0; f < fields.count; ++f) {
          const Quad* from = fields.tile(f, shared(s).tile);
          Quad* to = &offered((shared(s).slot * fields.count + f) * kTileNodes);
          for (const int n : lane.of(kTileNodes)) to[n] = from[n];
        }
      });
}

// In the order of the ranks, so that every holder rounds alike.
void sum_copies(const Space& space, const Array<SharedTile>& shared, const NodeFields& fields,
                const Array<Quad>& fetched) {
  parallel_for_lanes<kTileNodes>(
      space, "scree::mpm::sum_copies", static_cast<int>(shared.size()),
      KOKKOS_LAMBDA(int s, Lane lane) {
        const SharedTile tile = shared(s);
        const int stride = fields.count * kTileNodes;
        for (int f = 0; f < fields.count; ++f) {
          Quad* own = fields.tile(f, tile.tile);
          const Quad* others = &fetched(tile.first_copy * stride + f * kTileNodes);
          for (const int n : lane.of(kTileNodes)) {
            Quad sum{};
            for (int c = 0; c < tile.copies_before; ++c) sum += others[c * stride + n];
            sum += own[n];
            for (int c = tile.copies_before; c < tile.copies; ++c) sum += others[c * stride + n];
            own[n] = sum;
          }
        }
      });
}

}  // namespace

void Halo::connect(std::span<const Tile> tiles, const Partition& partition,
                   const Communicator& ranks) {
  owned_.assign(tiles.size(), true);
  if (ranks.size() == 1) return;

  // Another rank can hold a tile only if it owns points whose patch covers it.
  std::vector<std::vector<Claim>> claims(ranks.size());
  std::vector<int> tile_in_slot;
  for (int t = 0; t < std::ssize(tiles); ++t) {
    const TileKey key = tiles[t].key();
    if (partition.owns((tiles[t] - kDiagonal).key(), key)) continue;
    claims[partition.owner(key)].push_back({key, static_cast<int>(tile_in_slot.size())});
    tile_in_slot.push_back(t);
  }

  std::vector<SharedTile>& shared = shared_.host;
  shared.clear();
  std::vector<RemoteIndex> copies;
  for (const auto& [slot, copy] : joined(ranks.alltoall(answer(ranks.alltoall(claims))))) {
    if (shared.empty() || shared.back().slot != slot)
      shared.push_back({tile_in_slot[slot], slot, static_cast<int>(copies.size()), 0, 0});
    copies.push_back(copy);
    ++shared.back().copies;
    if (copy.rank > ranks.rank()) continue;
    ++shared.back().copies_before;
    owned_[shared.back().tile] = false;
  }
  shared_.to_device();
  slots_ = static_cast<int>(tile_in_slot.size());
  copies_ = static_cast<int>(copies.size());
  fetch_ = ranks.make_star_forest(copies, slots_);
}

void Halo::begin_sum(const Space& space, const NodeFields& fields) {
  if (!fetch_) return;
  offer_tiles(space, shared_.device(), fields, offered_.resize(slots_ * fields.count * kTileNodes));
  fetched_.resize(copies_ * fields.count * kTileNodes);
  fetch_->begin(reinterpret_cast<const double*>(offered_.to_host(space).data()),
                reinterpret_cast<double*>(fetched_.host.data()), fields.count * kDoublesInTile);
}

void Halo::end_sum(const Space& space, const NodeFields& fields) {
  if (!fetch_) return;
  fetch_->end();
  sum_copies(space, shared_.device(), fields, fetched_.to_device());
}

}  // namespace scree::mpm

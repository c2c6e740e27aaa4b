#include "scree/solver/mpm/halo.hpp"

#include <map>

namespace scree::mpm {
namespace {

constexpr int kDoublesInTile = kTileNodes * sizeof(Quad) / sizeof(double);

// What the rank that keeps the register of a tile tells each holder.
struct Entry {
  int holders = 0;
  int first_holder = 0;
  int root = -1;
};

// Another rank can hold the tile only if it owns points whose patch covers it.
bool may_be_shared(Tile tile, Spacing spacing, const Partition& partition, int rank) {
  for (int n = 0; n < kPatchTiles; ++n) {
    if (spacing.patch_has(n) && partition.owner((tile - patch_offset(n)).key()) != rank)
      return true;
  }
  return false;
}

std::vector<std::vector<Entry>> register_claims(const std::vector<std::vector<TileKey>>& claims,
                                                int& root_count) {
  std::map<TileKey, Entry> entries;
  for (int holder = 0; holder < static_cast<int>(claims.size()); ++holder) {
    for (const TileKey key : claims[holder]) {
      Entry& entry = entries[key];
      if (++entry.holders == 1) entry.first_holder = holder;
      if (entry.holders == 2) entry.root = root_count++;
    }
  }
  std::vector<std::vector<Entry>> answers(claims.size());
  for (std::size_t holder = 0; holder < claims.size(); ++holder) {
    for (const TileKey key : claims[holder]) answers[holder].push_back(entries[key]);
  }
  return answers;
}

void copy_tiles(const Space& space, const Array<int>& tiles, const Array<Quad>& nodes,
                const Array<Quad>& buffer, bool into_buffer) {
  for_each(
      space, "scree::mpm::copy_halo", static_cast<int>(tiles.size()), KOKKOS_LAMBDA(int s) {
        Quad* in_grid = &nodes(tiles(s) * kTileNodes);
        Quad* in_buffer = &buffer(s * kTileNodes);
        const Quad* from = into_buffer ? in_grid : in_buffer;
        Quad* to = into_buffer ? in_buffer : in_grid;
        for (int n = 0; n < kTileNodes; ++n) to[n] = from[n];
      });
}

}  // namespace

void Halo::connect(std::span<const Tile> tiles, Spacing spacing, const Partition& partition,
                   const Ranks& ranks) {
  owned_.assign(tiles.size(), true);
  if (ranks.size() == 1) return;

  std::vector<std::vector<TileKey>> claims(ranks.size());
  std::vector<std::vector<int>> claimed(ranks.size());
  for (int t = 0; t < static_cast<int>(tiles.size()); ++t) {
    if (!may_be_shared(tiles[t], spacing, partition, ranks.rank())) continue;
    const int registrar = partition.owner(tiles[t].key());
    claims[registrar].push_back(tiles[t].key());
    claimed[registrar].push_back(t);
  }
  int root_count = 0;
  const auto answers = ranks.exchange(register_claims(ranks.exchange(claims), root_count));

  shared_.host.clear();
  std::vector<Root> roots;
  for (int registrar = 0; registrar < ranks.size(); ++registrar) {
    for (std::size_t c = 0; c < claimed[registrar].size(); ++c) {
      const Entry& entry = answers[registrar][c];
      if (entry.holders == 1) continue;
      shared_.host.push_back(claimed[registrar][c]);
      roots.push_back({registrar, entry.root});
      owned_[claimed[registrar][c]] = entry.first_holder == ranks.rank();
    }
  }
  shared_.to_device();
  buffer_.resize(shared_.size() * kTileNodes);
  sum_ = ranks.share(roots, root_count, kDoublesInTile);
}

void Halo::add_copies(const Space& space, const Array<Quad>& nodes) {
  if (!sum_) return;
  copy_tiles(space, shared_.device(), nodes, buffer_.device(), true);
  sum_->add_copies({reinterpret_cast<double*>(buffer_.to_host(space).data()),
                    shared_.host.size() * kDoublesInTile});
  copy_tiles(space, shared_.device(), nodes, buffer_.to_device(), false);
}

}  // namespace scree::mpm

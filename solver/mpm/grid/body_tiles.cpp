#include "scree/solver/mpm/grid/body_tiles.hpp"

#include <bit>

namespace scree::mpm {

void BodyTiles::find(const Space& space, const Points& points, std::span<const Tile> common_tiles,
                     std::span<const PatchTiles> common_patches, Halo& common_halo,
                     const Partition& partition, const Communicator& ranks) {
  const std::vector<Batch>& batches = points.batches.host;
  patches_.host.assign(common_patches.begin(), common_patches.end());
  const auto each_solid_tile = [&](const auto& visit) {
    for (std::size_t b = 0; b < batches.size(); ++b) {
      if (points.materials.host[batches[b].material].is_water) continue;
      for (int& tile : patches_.host[b].of) {
        if (tile != PatchTiles::kAbsent) visit(tile, std::uint64_t{1} << batches[b].body);
      }
    }
  };

  DualArray<std::uint64_t> present;
  present.host.resize(common_tiles.size());
  each_solid_tile([&](int tile, std::uint64_t body) { present.host[tile] |= body; });
  common_halo.unite(space, present.to_device());
  present.to_host(space);

  interfaces_.host.clear(), bodies_.host.clear();
  marks_.host.assign(common_tiles.size(), 0);
  std::vector<Tile> own_tiles;
  std::vector<int> first(common_tiles.size());
  for (int tile = 0; tile < marks_.size(); ++tile) {
    const std::uint64_t bits = present.host[tile];
    if (std::popcount(bits) < 2) continue;
    marks_.host[tile] = 1;
    first[tile] = marks_.size() + count();
    interfaces_.host.push_back({tile, first[tile], std::popcount(bits)});
    for (std::uint64_t left = bits; left != 0; left &= left - 1) {
      bodies_.host.push_back(std::countr_zero(left));
      own_tiles.push_back(common_tiles[tile]);
    }
  }
  each_solid_tile([&](int& tile, std::uint64_t body) {
    if (marks_.host[tile] != 0) tile = first[tile] + std::popcount(present.host[tile] & (body - 1));
  });
  interfaces_.to_device(), bodies_.to_device(), marks_.to_device(), patches_.to_device();
  halo_.connect(own_tiles, partition, ranks, bodies_.host);
}

void BodyTiles::add_copies(const Space& space, const NodeFields& fields) {
  const auto own_part = [&](const Array<Vec4>& nodes) {
    return Array<Vec4>(nodes.data() + std::size_t{kTileNodes} * marks_.size(),
                       std::size_t{kTileNodes} * count());
  };
  const Array<Vec4> first = own_part(fields.first);
  halo_.add_copies(space,
                   {first, fields.count == 2 ? own_part(fields.second) : first, fields.count});
}

}  // namespace scree::mpm

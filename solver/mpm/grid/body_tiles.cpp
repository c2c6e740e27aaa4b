#include "scree/solver/mpm/grid/body_tiles.hpp"

namespace scree::mpm {
namespace {

SCREE_INLINE int count_bits(std::uint64_t bits) {
  int count = 0;
  for (; bits != 0; bits &= bits - 1) ++count;
  return count;
}

}  // namespace

void BodyTiles::find(const Space& space, const Points& points, const Array<Tile>& common_tiles,
                     const Array<PatchTiles>& common_patches, Halo& common_halo,
                     const Partition& partition, const Communicator& ranks) {
  const int common = common_count_ = static_cast<int>(common_tiles.size());
  const Array<Batch> batches = points.batches.device();
  const Array<PointMaterial> materials = points.materials.device();
  const auto present = reserve_view(present_, "scree::mpm::bodies_present", common);
  fill_array(space, present, 0);
  parallel_for(
      space, "scree::mpm::mark_bodies", points.batches.size(), KOKKOS_LAMBDA(int b) {
        if (materials(batches(b).material).is_water) return;
        for (const int tile : common_patches(b).of) {
          if (tile != PatchTiles::kAbsent)
            Kokkos::atomic_fetch_or(&present(tile), std::uint64_t{1} << batches(b).body);
        }
      });
  common_halo.unite(space, present);

  const auto marks = reserve_view(marks_, "scree::mpm::interface_marks", common);
  count_ = parallel_scan(
      space, "scree::mpm::number_body_tiles", common,
      KOKKOS_LAMBDA(int tile, int& before, bool is_final) {
        const int count = count_bits(present(tile));
        if (is_final) marks(tile) = count < 2 ? 0 : common + before;
        before += count < 2 ? 0 : count;
      });
  const auto bodies = reserve_view(bodies_, "scree::mpm::tile_bodies", count_);
  const auto tiles = reserve_view(tiles_, "scree::mpm::body_tiles", count_);
  interfaces_.collect(
      space, "scree::mpm::list_interfaces", common,
      KOKKOS_LAMBDA(int tile, const Appender<Interface>& append) {
        if (marks(tile) == 0) return;
        append({tile, marks(tile), count_bits(present(tile))});
        for (int body = 0, own = marks(tile) - common; body < kMostBodies; ++body) {
          if ((present(tile) >> body & 1) == 1)
            bodies(own) = body, tiles(own++) = common_tiles(tile);
        }
      });
  const auto patches = reserve_view(patches_, "scree::mpm::body_patches", batches.size());
  parallel_for(
      space, "scree::mpm::find_body_patches", points.batches.size(), KOKKOS_LAMBDA(int b) {
        patches(b) = common_patches(b);
        if (materials(batches(b).material).is_water) return;
        const std::uint64_t earlier = (std::uint64_t{1} << batches(b).body) - 1;
        for (int& tile : patches(b).of) {
          if (tile != PatchTiles::kAbsent && marks(tile) != 0)
            tile = marks(tile) + count_bits(present(tile) & earlier);
        }
      });
  halo_.connect(space, tiles, points.leapfrog.spacing, partition, ranks, bodies.data());
}

void BodyTiles::add_copies(const Space& space, const NodeFields& fields) {
  const auto own_part = [&](const Array<Vec4>& nodes) {
    return Array<Vec4>(nodes.data() + std::size_t{kTileNodes} * common_count_,
                       std::size_t{kTileNodes} * count());
  };
  const Array<Vec4> first = own_part(fields.first);
  halo_.add_copies(space,
                   {first, fields.count == 2 ? own_part(fields.second) : first, fields.count});
}

}  // namespace scree::mpm

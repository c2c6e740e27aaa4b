#include "scree/solver/mpm/seeding/tiles.hpp"

#include <unordered_set>

namespace scree::mpm {

std::vector<Tile> tiles_of(const FillLattice& lattice, GridGeometry spacing) {
  std::vector<Tile> tiles;
  if (!lattice.starts) {
    for_tiles(spacing.tile_of_point(lattice.box.low), spacing.tile_of_point(lattice.box.high),
              [&](Tile tile) { tiles.push_back(tile); });
    return tiles;
  }
  std::unordered_set<TileKey> seen;
  for (int column = 0; column < lattice.column_count(); ++column) {
    const Vec3 site = lattice.site(lattice.index_of(column));
    const auto tile_at = [&](double z) { return spacing.tile_of_point(at_height(plan(site), z)); };
    lattice.each_interval(site, [&](double bottom, double top) {
      for_tiles(tile_at(max(bottom, lattice.box.low.z)), tile_at(top), [&](Tile tile) {
        if (seen.insert(tile.key()).second) tiles.push_back(tile);
      });
    });
  }
  return tiles;
}

double tiles_of_layers(const Scene& scene, const World& world) {
  if (std::ranges::count(scene.fills, FillShape::kLayer, &Fill::shape) == 0) return 0;
  const FillLattices lattices(scene, world);
  const GridGeometry spacing{scene.grid.cell, world.on_host().planar};
  std::unordered_set<TileKey> reached;
  for (const FillLattice& lattice : lattices.all().first(scene.fills.size())) {
    if (lattice.shape != FillShape::kLayer) continue;
    for (const Tile tile : tiles_of(lattice, spacing)) {
      for (int n = 0; n < kPatchTiles; ++n) {
        if (spacing.patch_has(n)) reached.insert((tile + patch_offset(n)).key());
      }
    }
  }
  return static_cast<double>(reached.size());
}

}  // namespace scree::mpm

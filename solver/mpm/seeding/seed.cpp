// The ranks share the counting of each tile's sites, partition the tiles by those counts, and only
// then make the points. No rank ever holds more than its share.
#include "scree/solver/mpm/seeding/seed.hpp"

#include <algorithm>
#include <deque>

#include "scree/solver/mpm/seeding/given_points.hpp"
#include "scree/solver/mpm/seeding/tiles.hpp"

namespace scree::mpm {
namespace {

// Returns this rank's share of the tiles that the fills reach, once for each material and body.
std::vector<Batch> tiles_to_count(std::span<const FillLattice> lattices, GridGeometry spacing,
                                  const Communicator& ranks) {
  std::vector<Batch> batches;
  for (const FillLattice& lattice : lattices) {
    if (!lattice.has_sites()) continue;
    for (const Tile tile : tiles_of(lattice, spacing)) {
      if (static_cast<int>(tile.key() % ranks.size()) == ranks.rank())
        batches.push_back({.tile = tile, .material = lattice.material, .body = lattice.body});
    }
  }
  const auto name = [](const Batch& batch) {
    return std::tuple(batch.tile.key(), batch.material, batch.body);
  };
  std::ranges::sort(batches, {}, name);
  batches.erase(std::ranges::unique(batches, {}, name).begin(), batches.end());
  return batches;
}

}  // namespace

Points seed(const Space& space, const Scene& scene, const World& world,
            std::vector<Obstacle> obstacles, Partition& partition, const Communicator& ranks) {
  const FillLattices lattices(scene, world);
  DualArray<Obstacle> solids;
  solids.host = std::move(obstacles);
  std::deque<Terrain> surfaces;
  DualArray<TerrainView> meshes;
  for (const Fill& fill : scene.fills) {
    Scene alone;
    if (fill.shape == FillShape::kMesh) alone.terrain = {{fill.mesh}};
    meshes.host.push_back(surfaces.emplace_back(alone, world.origin()).view(Side::kDevice));
  }
  const double cell = scene.grid.cell;
  const bool planar = world.on_host().planar;
  const SeedSites sites{lattices.view(Side::kDevice),
                        {cell, planar, square(cell) * (planar ? scene.domain->box.size().y : cell)},
                        solids.to_device(),
                        world.on_device(TerrainLevel::kSubstrate),
                        meshes.to_device()};

  DualArray<Batch> counted;
  counted.host = tiles_to_count(lattices.all(), sites.spacing, ranks);
  const Array<Batch> tiles = counted.to_device();
  parallel_for(
      space, "scree::mpm::count_sites", counted.size(), KOKKOS_LAMBDA(int b) {
        int count = 0;
        sites.each(tiles(b), [&](const FillLattice&, Vec3, Vec3) { ++count; });
        tiles(b).count = count;
      });
  std::erase_if(counted.to_host(space), [](const Batch& batch) { return batch.count == 0; });
  for (const Batch& group :
       count_given_points(space, scene, lattices, sites, world.origin(), ranks))
    counted.host.push_back(group);

  partition.divide(weights_of(counted.host));
  std::vector<std::vector<Batch>> dealt(ranks.size());
  for (const Batch& batch : counted.host)
    dealt[partition.owner(batch.tile.cell())].push_back(batch);

  Points points(scene);
  points.arrange(space, joined(ranks.alltoall(dealt)), partition);
  points.clear_bins(space);
  const Array<Batch> batches = points.batches.device();
  parallel_for(
      space, "scree::mpm::make_points", points.batches.size(), KOKKOS_LAMBDA(int b) {
        const Batch batch = batches(b);
        int made = 0;
        const Box box = sites.spacing.points_of(batch.tile);
        const bool is_near_terrain =
            sites.substrate.terrain.signed_distance(box.centre()).distance < norm(box.size());
        sites.each(batch, [&](const FillLattice& lattice, Vec3 index, Vec3 site) {
          const Point point = batch[made++];
          const auto [place, share, arm, area] =
              sites.fitted(lattice, index, site, is_near_terrain);
          point.set(kPosition, place);
          point.set(kVelocity, lattice.velocity);
          point[kMass] = lattice.point_mass() * share;
          point[kId] = lattice.id(index);
          const Sym3 stress =
              sites.fills.initial_stress(lattice, lattice.holds(place) ? place : site);
          lattice.bulk.initialise(point, stress);
          if (const int row = lattice.bulk.contact_row; row != kNoRow && area > 0) {
            point.set(row, area * (full(stress) * unit(arm)));
            point.set(row + kContactArm, arm);
          }
          if (const int row = lattice.bulk.saturation_row; row != kNoRow)
            point[row] = sites.fills.is_wet(lattice, site) ? 1 : lattice.saturation;
        });
      });
  fence(space);
  make_given_points(space, scene, lattices, sites, world.origin(), points);
  return points;
}

}  // namespace scree::mpm

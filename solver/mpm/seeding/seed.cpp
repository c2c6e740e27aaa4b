// The ranks share the counting of each tile's sites, partition the tiles by those counts, and only
// then make the points. No rank ever holds more than its share.
#include "scree/solver/mpm/seeding/seed.hpp"

#include <algorithm>
#include <deque>
#include <set>

#include "scree/solver/mpm/seeding/surface_fit.hpp"
#include "scree/solver/terrain/solid.hpp"

namespace scree::mpm {
namespace {

struct SeedSites {
  Fills fills;
  GridGeometry spacing;
  Array<Obstacle> obstacles;
  WorldView substrate;
  Array<TerrainView> meshes;  // the surface of each fill; empty unless that is a mesh

  SCREE_INLINE SignedDistance ground_at(Vec3 place) const {
    return SolidGround(fills.world, spacing.cell).signed_distance(place);
  }

  // Calls visit(lattice, index, place) for each site of the batch's tile, material and body.
  template <class Visit>
  SCREE_FUNCTION void each(const Batch& batch, const Visit& visit) const {
    const Box box = spacing.points_of(batch.tile);
    const double radius = 0.5 * norm(box.size());
    const double height = ground_at(box.centre()).distance;
    const bool obstructed = is_obstructed(box.centre(), radius);

    for (int f = 0; f < fills.count + fills.pore_count; ++f) {
      const FillLattice& lattice = fills.lattices[f];
      if (lattice.material != batch.material || lattice.body != batch.body) continue;
      // A layer is over the ground, however thin it is.
      const bool may_be_buried = lattice.shape != FillShape::kLayer && height <= radius;
      if (may_be_buried && height < -radius) continue;
      each_site_near(lattice, box, [&](Vec3 index, Vec3 place) {
        if (spacing.planar) place.y = 0;
        if (spacing.tile_of_point(place) != batch.tile || !fills.has_site(f, place)) return;
        if (may_be_buried && ground_at(place).distance <= 0) return;
        if (!obstructed || !is_obstructed(place, 0)) visit(lattice, index, place);
      });
    }
  }

  // The factor by which a point of open water next to the terrain is scaled, so that it takes up
  // just the room that is there. A staircase would make the surface rough along the shore.
  SCREE_FUNCTION double shore_share(const FillLattice& lattice, Vec3 place) const {
    if (!lattice.bulk.is_water || lattice.pores_of != FillLattice::kNone) return 1;
    const SignedDistance ground = ground_at(place);
    const int axis = main_axis(ground.normal);
    const double step = lattice.pitch[axis] * fabs(ground.normal[axis]);
    if (ground.distance <= 0 || ground.distance >= step) return 1;
    Vec3 behind = place;
    behind[axis] -= copysign(lattice.pitch[axis], ground.normal[axis]);
    const double ends = lattice.box.contains(behind) ? 0.5 + ground.distance / step : 1;
    return min(ends, 0.5 + ground.distance / step);
  }

  // Solids, and the water in their pores, are fitted to their surface.
  SCREE_FUNCTION FittedSite fitted(const FillLattice& lattice, Vec3 index, Vec3 site,
                                   bool is_near_terrain) const {
    const bool is_layer = lattice.shape == FillShape::kLayer;
    if (lattice.bulk.is_water && lattice.pores_of == FillLattice::kNone && !is_layer)
      return {site, shore_share(lattice, site)};
    SignedDistance ground{.normal = {0, 0, 1}};
    if (is_near_terrain) ground = SolidGround(substrate, spacing.cell).signed_distance(site);
    if (spacing.planar) ground.normal = unit(Vec3{ground.normal.x, 0, ground.normal.z});
    if (is_layer) return site_of_layer(lattice, ground, index, site);
    const auto fill = lattice.bulk.is_water ? lattice.pores_of : &lattice - fills.lattices;
    return fit_site(lattice, meshes(fill), ground, spacing, site);
  }

  SCREE_FUNCTION bool is_obstructed(Vec3 place, double within) const {
    for (std::size_t o = 0; o < obstacles.size(); ++o) {
      const Obstacle& obstacle = obstacles(o);
      if (norm(place - obstacle.pose.position) > obstacle.hull->outer_radius + within) continue;
      if (obstacle.hull->clearance(obstacle.pose.to_body(place)).distance < within) return true;
    }
    return false;
  }

  template <class Visit>
  SCREE_FUNCTION static void each_site_near(const FillLattice& lattice, const Box& box,
                                            const Visit& visit) {
    Vec3 first, last;
    for (int axis = 0; axis < 2; ++axis) {
      first[axis] = max(floor((box.low[axis] - lattice.box.low[axis]) / lattice.pitch[axis]), 0.0);
      last[axis] = min(floor((box.high[axis] - lattice.box.low[axis]) / lattice.pitch[axis]),
                       lattice.counts[axis] - 1);
    }
    for (Vec3 index = first; index.x <= last.x; ++index.x) {
      for (index.y = first.y; index.y <= last.y; ++index.y) {
        const FillLattice::Stack stack = lattice.stack_at(index);
        first.z = max(floor((box.low.z - stack.foot) / stack.pitch), 0.0);
        last.z = min(floor((box.high.z - stack.foot) / stack.pitch), stack.count - 1);
        for (index.z = first.z; index.z <= last.z; ++index.z)
          visit(index, at_height(plan(lattice.site(index)), stack.height(index.z)));
      }
    }
  }
};

// Calls visit(tile) for the tiles that may hold sites of a lattice, some of them more than once. On
// a slope, a layer fills little of its box.
void each_tile(const FillLattice& lattice, GridGeometry spacing, const auto& visit) {
  if (lattice.shape != FillShape::kLayer) {
    for_tiles(spacing.tile_of_point(lattice.box.low), spacing.tile_of_point(lattice.box.high),
              visit);
    return;
  }
  std::set<TileKey> seen;
  for (int column = 0; column < lattice.column_count(); ++column) {
    const Vec3 index = lattice.index_of(column);
    const FillLattice::Stack stack = lattice.stack_at(index);
    if (stack.count == 0) continue;
    const auto tile_at = [&](double level) {
      return spacing.tile_of_point(at_height(plan(lattice.site(index)), stack.height(level)));
    };
    for_tiles(tile_at(0), tile_at(stack.count - 1), [&](Tile tile) {
      if (seen.insert(tile.key()).second) visit(tile);
    });
  }
}

// Returns this rank's share of the tiles that the fills reach, once for each material and body.
std::vector<Batch> tiles_to_count(std::span<const FillLattice> lattices, GridGeometry spacing,
                                  const Communicator& ranks) {
  std::vector<Batch> batches;
  for (const FillLattice& lattice : lattices) {
    if (lattice.shape == FillShape::kInflow) continue;
    each_tile(lattice, spacing, [&](Tile tile) {
      if (static_cast<int>(tile.key() % ranks.size()) == ranks.rank())
        batches.push_back({.tile = tile, .material = lattice.material, .body = lattice.body});
    });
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
  return points;
}

}  // namespace scree::mpm

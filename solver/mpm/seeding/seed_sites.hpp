// The sites of the fills' lattices that become points, as kernels find them tile by tile.
#pragma once

#include "scree/solver/mpm/seeding/seed.hpp"
#include "scree/solver/mpm/seeding/surface_fit.hpp"
#include "scree/solver/terrain/solid.hpp"

namespace scree::mpm {

struct SeedSites {
  Fills fills;
  GridGeometry spacing;
  Array<Obstacle> obstacles;
  WorldView substrate;
  Array<TerrainView> meshes;  // the surface of each fill; empty unless that is a mesh

  SCREE_INLINE SignedDistance ground_at(Vec3 place) const {
    return SolidGround(fills.world, spacing.cell).signed_distance(place);
  }
  SCREE_INLINE SignedDistance substrate_at(Vec3 place) const {
    SignedDistance ground = SolidGround(substrate, spacing.cell).signed_distance(place);
    if (spacing.planar) ground.normal = unit(Vec3{ground.normal.x, 0, ground.normal.z});
    return ground;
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
      if (!lattice.has_sites() || lattice.material != batch.material || lattice.body != batch.body)
        continue;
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
    const SignedDistance ground =
        is_near_terrain ? substrate_at(site) : SignedDistance{.normal = {0, 0, 1}};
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

}  // namespace scree::mpm

#include "scree/solver/mpm/stem_drag.hpp"

#include "scree/physics/fluids/drag.hpp"
#include "scree/solver/mpm/transfer/auxiliary.hpp"

namespace scree::mpm {
namespace {

SCREE_FUNCTION double frontal_area(const StemGrid& stems, GridGeometry spacing, Vec3 place) {
  const double cell = spacing.cell, width = spacing.cell_volume / square(cell);
  const double reach = std::numbers::sqrt2 * kSplineReach * cell + (spacing.planar ? width / 2 : 0);
  double sum = 0;
  stems.each_near(place - Vec3{0, 0, cell / 2}, reach, [&](const StandingStem& standing) {
    const double diameter = 2 * standing.stem.radius;
    if (diameter >= cell) return;
    const Vec2 away = standing.stem.place - plan(place);
    const double across = !spacing.planar            ? water::spline(away.y / cell)
                          : fabs(away.y) < width / 2 ? 1
                                                     : 0;
    sum += diameter * min(standing.top - place.z + cell / 2, cell) * across *
           water::spline(away.x / cell);
  });
  return sum / spacing.cell_volume;
}

// Slows the level part of a node's velocity, and returns the impulse that this takes.
SCREE_INLINE Vec3 slow_node(Vec4& node, double mass, double constant, double quadratic) {
  const Vec3 level = at_height(plan(node.vector()), 0);
  const Vec3 lost = (1 - share_left(norm(level), constant, quadratic)) * level;
  node = vec4(node.vector() - lost, node.scalar());
  return mass * lost;
}

}  // namespace

Array<Vec3> StemDrag::apply(const Space& space, const Points& points, Grid& grid,
                            const water::FluidSolver* fluid, double dt) {
  const int count = grid.tiles().size();
  const std::size_t node_count = std::size_t{kTileNodes} * count;
  const auto wooded = reserve_view(wooded_, "scree::mpm::wooded", count);
  const auto areas = reserve_view(areas_, "scree::mpm::frontal_areas", node_count);
  const auto forces = reserve_view(forces_, "scree::mpm::stem_forces", node_count);
  const GridGeometry spacing = grid.spacing();
  if (std::exchange(version_, grid.version()) != grid.version()) {
    const StemGrid stems = grid.boundary().world.map_features.stem_grid;
    const Array<Tile> tiles = grid.tiles().device();
    parallel_for(
        space, "scree::mpm::find_frontal_areas", count, KOKKOS_LAMBDA(int tile) {
          const Box box = spacing.nodes_of(tiles(tile));
          bool any = spacing.planar;
          stems.each_near(at_height(plan(box.centre()), box.low.z - spacing.cell), norm(box.size()),
                          [&](const StandingStem& /*stem*/) { any = true; });
          wooded(tile) = any ? 1 : 0;
          for (int n = 0; n < kTileNodes; ++n) {
            areas(tile * kTileNodes + n) =
                any ? frontal_area(stems, spacing, spacing.node_position(tiles(tile), n)) : 0;
          }
        });
  }
  const Array<Vec4> strengths = find_strengths(space, points, grid, wooded.data());
  const Array<Vec4> solids = grid.velocities().with_forces;
  const Array<Vec4> waters = fluid ? fluid->nodes().water_nodes.with_forces : Array<Vec4>();
  const water::NodeGeometry* const sites = fluid ? fluid->nodes().geometry.data() : nullptr;
  const double full_mass = fluid ? fluid->nodes().water.density * spacing.cell_volume : 0;
  parallel_for_lanes<kTileNodes>(
      space, "scree::mpm::drag_on_stems", count, KOKKOS_LAMBDA(int tile, Lane lane) {
        for (const int n : lane.of(kTileNodes)) {
          const int node = tile * kTileNodes + n;
          const double rate = dt * areas(node);
          Vec3 impulse;
          if (const double mass = strengths(node).scalar(); rate > 0 && mass > 0) {
            const double yielding = kCylinderBearingFactor * strengths(node).vector().y / mass;
            impulse += slow_node(solids(node), mass, rate * yielding, rate * kInertialFactor);
          }
          if (rate > 0 && sites && sites[node].water > 0) {
            impulse +=
                slow_node(waters(node), full_mass * sites[node].water, 0, rate * kCylinderDrag / 2);
          }
          forces(node) = impulse / dt;
        }
      });
  return forces;
}

}  // namespace scree::mpm

#include "scree/solver/mpm/water/terrain_cuts.hpp"

#include <algorithm>

#include "scree/solver/mpm/water/neighbours.hpp"
#include "scree/solver/terrain/solid.hpp"

namespace scree::water {
namespace {

// The least height of an anchor, in cells.
constexpr double kLift = 0.25;

struct CutFinder {
  WorldView world;
  mpm::GridGeometry spacing;

  SCREE_INLINE SolidGround ground() const { return {world, spacing.cell}; }
  SCREE_INLINE Vec3 in_plane(Vec3 normal) const {
    return spacing.planar ? unit(Vec3{normal.x, 0, normal.z}) : normal;
  }
  // Nodes often lie exactly on a sheet. The offset puts them all on one side of it.
  SCREE_INLINE Vec3 nudged(Vec3 place) const {
    return place + spacing.cell * Vec3{1.7e-6, spacing.planar ? 0 : 0.6e-6, 1e-6};
  }
  SCREE_INLINE Vec3 anchor_of(Vec3 place, const SignedDistance& surface) const {
    return place + max(kLift * spacing.cell - surface.distance, 0.0) * in_plane(surface.normal);
  }

  // Whether a place is more than `margin` cells in front of all the planes found so far.
  SCREE_INLINE bool is_clear(const TerrainCut& cut, Vec3 from_node, double margin) const {
    for (int n = 0; n < cut.plane_count; ++n) {
      if (cut.planes[n].height + dot(from_node, cut.planes[n].normal) / spacing.cell <= margin)
        return false;
    }
    return true;
  }

  // The plane of the nearest facet that stands out in front of the planes found so far.
  SCREE_OUTLINED NodePlane next_plane(const TerrainCut& cut, Vec3 place) const {
    NodePlane next;
    double limit = square(2 * spacing.cell);
    world.terrain.near(cut.anchor, limit, [&](int f, const Triangle& facet) {
      const double above = facet.height(cut.anchor);
      if (above <= 0 && world.terrain.sheet(f) == 0) return;
      const Vec3 closest = closest_point_on(facet, cut.anchor);
      const double distance = norm_squared(cut.anchor - closest);
      bool stands_out = false;
      for (const Vec3& corner : facet.corners)
        stands_out = stands_out || is_clear(cut, corner - place, kLift);
      if (!stands_out || distance >= limit) return;
      // A facet that is nearest at its foot rises from there. One that is nearest at an edge in
      // the air ends there.
      const Vec3 normal = in_plane(is_clear(cut, closest - place, 0.1 * kLift) && distance > 0
                                       ? unit(cut.anchor - closest)
                                       : copysign(1.0, above) * facet.normal);
      for (int n = 0; n < cut.plane_count; ++n) {
        if (dot(normal, cut.planes[n].normal) > 0.97) return;
      }
      limit = distance;
      next = {normal, dot(place - closest, normal) / spacing.cell};
    });
    return next;
  }

  // Whether the solid behind a plane is too thin to keep the stencils of its two sides apart.
  SCREE_FUNCTION bool is_thin(const NodePlane& plane, Vec3 place) const {
    const Vec3 behind = place - (plane.height + mpm::kSplineReach) * spacing.cell * plane.normal;
    return ground().signed_distance(behind).distance > -spacing.cell;
  }

  SCREE_FUNCTION void find_planes(Vec3 place, TerrainCut& cut) const {
    const SignedDistance surface = ground().signed_distance(place);
    cut.distance = surface.distance / spacing.cell;
    cut.planes[cut.plane_count++] = {in_plane(surface.normal), cut.distance};
    if (fabs(cut.distance) > 2) return;
    cut.anchor = anchor_of(place, surface);
    while (cut.plane_count < TerrainCut::kMostPlanes) {
      const NodePlane next = next_plane(cut, place);
      if (next.height == kInfinity) break;
      cut.planes[cut.plane_count++] = next;
    }
    for (int n = 0; n < cut.plane_count; ++n)
      cut.is_at_thin_part = cut.is_at_thin_part || is_thin(cut.planes[n], place);
    for (int axis = 0; axis < 3 && cut.is_at_thin_part; ++axis) {
      if (axis == 1 && spacing.planar) continue;
      Vec3 next = place;
      next[axis] += spacing.cell;
      if (ground().first_hit({cut.anchor, anchor_of(next, ground().signed_distance(next))}).share <
          kInfinity)
        cut.severed |= 1 << axis;
    }
  }

  SCREE_FUNCTION NodeBed bed_under(Vec3 place, Vec3 anchor) const {
    const Vec3 foot{anchor.x, anchor.y, world.terrain.ground_below(anchor)};
    if (foot.z == -kInfinity) return {};
    const SignedDistance bed = world.terrain.signed_distance(foot);
    const Vec3 normal = in_plane(copysign(1.0, bed.normal.z) * bed.normal);
    return {{normal, dot(place - foot, normal) / spacing.cell},
            world.terrain.ground_at(bed.piece, foot).manning};
  }

  SCREE_OUTLINED TerrainCut cut_at(Vec3 node) const {
    TerrainCut cut{.anchor = nudged(node)};
    find_planes(nudged(node), cut);
    cut.bed = bed_under(node, cut.anchor);
    return cut;
  }
};

}  // namespace

// Only tiles that are new to the grid ask the terrain.
Array<TerrainCut> TerrainCuts::rebuild(const Space& space, const mpm::Grid& grid,
                                       const WorldView& world) {
  const mpm::Boundary boundary = grid.boundary();
  if (world.terrain.empty()) return {};
  std::swap(cuts_, spare_);
  ensure_capacity(cuts_, "scree::water::terrain_cuts", (boundary.tiles.size() + 1) * kTileNodes);
  const Array<TerrainCut> now = cuts_, before = spare_;
  const Array<int> old = grid.old_indices();
  const Array<mpm::Tile> tiles = boundary.tiles;
  const CutFinder finder{world, grid.spacing()};
  const NodeList layout{.planar = finder.spacing.planar};
  parallel_for(
      space, "scree::water::find_terrain_cuts", grid.tiles().size() * layout.per_tile(),
      KOKKOS_LAMBDA(int index) {
        const int tile = index / layout.per_tile(),
                  node = layout.in_tile(0, index % layout.per_tile());
        now(tile * kTileNodes + node) =
            old(tile) == mpm::Grid::kAbsent
                ? finder.cut_at(finder.spacing.node_position(tiles(tile), node))
                : before(old(tile) * kTileNodes + node);
      });
  return cuts_;
}

}  // namespace scree::water

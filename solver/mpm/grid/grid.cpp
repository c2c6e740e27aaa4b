#include "scree/solver/mpm/grid/grid.hpp"

#include "scree/solver/terrain/solid.hpp"

namespace scree::mpm {
namespace {

SCREE_FUNCTION double friction_under(const Boundary& boundary, Vec3 place,
                                     const SignedDistance& ground) {
  const Vec3 foot = place - ground.distance * ground.normal;
  const double cell = boundary.spacing.cell;
  if (ground.distance < cell && boundary.world.top_over(foot, foot.z) > foot.z + 0.25 * cell)
    return kInfinity;
  return boundary.world.terrain.ground_at(ground.piece, place)
      .in_run(boundary.ground_seed)
      .friction;
}

SCREE_FUNCTION bool query_tile(const Boundary& boundary, int tile) {
  const GridGeometry spacing = boundary.spacing;
  const SolidGround terrain(boundary.world, spacing.cell);
  const double reach = kSplineReach * spacing.cell;
  const Box box = spacing.nodes_of(boundary.tiles(tile));
  if (terrain.signed_distance(box.centre()).distance > 0.5 * norm(box.size()) + reach) return false;

  bool any = false;
  for (int node = 0; node < kTileNodes; ++node) {
    const Vec3 place = spacing.node_position(boundary.tiles(tile), node);
    const SignedDistance ground = terrain.signed_distance(place);
    const Vec3 normal =
        spacing.planar ? unit(Vec3{ground.normal.x, 0, ground.normal.z}) : ground.normal;
    boundary.ground(tile * kTileNodes + node) = {normal, friction_under(boundary, place, ground),
                                                 ground.distance / spacing.cell};
    any = any || ground.distance < reach;
  }
  return any;
}

// No plane can stand for an edge, a corner, a plate or a sheet. Those count as far as a point may
// have passed them in a step.
SCREE_FUNCTION double unevenness_at(const Boundary& boundary, Vec3 place, const NodeGround& plane) {
  constexpr double kSharp = 0.5;  // rad
  if (fabs(plane.height) >= kSplineReach) return plane.height > 0 ? 0 : kInfinity;
  const TerrainView& terrain = boundary.world.terrain;
  const double cell = boundary.spacing.cell;
  const double corner = boundary.spacing.planar ? 0.5 : 0.75;  // of the cell, squared
  double most = 0;
  terrain.near(place, square(kSplineReach * cell), [&](int f, const Triangle& facet) {
    const Vec3 way = (closest_point_on(facet, place) - place) / cell;
    const double turn = norm(facet.normal - plane.normal), left = corner - norm_squared(way);
    const auto has_air_behind = [&] {
      return terrain.sheet(f) != 0 && !SolidGround(boundary.world, cell)
                                           .contains(place + cell * (way - 0.01 * facet.normal));
    };
    if (most < kInfinity && norm(way) < kSplineReach && (turn > kSharp || has_air_behind()))
      most = kInfinity;
    if (left > 0) most = max(most, fabs(plane.height + dot(plane.normal, way)) + turn * sqrt(left));
  });
  return most;
}

// Only tiles that are new to the grid ask the terrain.
void find_ground(const Space& space, const Boundary& now, const Boundary& before,
                 const Array<int>& old_index) {
  parallel_for(
      space, "scree::mpm::find_ground", static_cast<int>(old_index.size()),
      KOKKOS_LAMBDA(int tile) {
        const int old = old_index(tile);
        now.on_terrain(tile) =
            old == Grid::kAbsent ? query_tile(now, tile) : before.on_terrain(old);
        for (int node = 0; node < kTileNodes && now.on_terrain(tile); ++node) {
          NodeGround& plane = now.ground(tile * kTileNodes + node);
          if (old != Grid::kAbsent) {
            plane = before.ground(old * kTileNodes + node);
          } else if (!now.spacing.planar || node / kTileEdge % kTileEdge == 0) {
            plane.unevenness =
                unevenness_at(now, now.spacing.node_position(now.tiles(tile), node), plane);
          }
        }
      });
}

}  // namespace

// Sorts the tiles of all patches by their keys, and numbers the distinct ones.
void Grid::find_tiles(const Space& space, const Points& points) {
  const Array<Batch> batches = points.batches.device();
  const GridGeometry spacing = spacing_;
  const int per_patch = spacing.planar ? kPatchTiles / 2 : kPatchTiles;
  const int count = per_patch * (patch_count_ = points.batches.size());
  const auto reached = reserve_view(reached_, "scree::mpm::reached_tiles", count);
  const auto patches = reserve_view(patches_, "scree::mpm::patches", patch_count_);
  parallel_for(
      space, "scree::mpm::list_patches", patch_count_, KOKKOS_LAMBDA(int b) {
        for (int n = 0, at = b * per_patch; n < kPatchTiles; ++n) {
          patches(b).of[n] = kAbsent;
          if (spacing.patch_has(n))
            reached(at++) = {spacing.in_period(batches(b).tile + patch_offset(n)).key(), 0, 0,
                             b * kPatchTiles + n};
        }
      });
  sort_items(space, reached);

  const int old_count = tiles_.size();
  std::swap(keys_, old_keys_);
  const TileKey* const old_keys = old_keys_.data();
  const auto keys = reserve_view(keys_, "scree::mpm::tile_keys", count);
  const int distinct = parallel_scan(
      space, "scree::mpm::number_tiles", count, KOKKOS_LAMBDA(int n, int& before, bool is_final) {
        const SortItem item = reached(n);
        const bool is_first = n == 0 || item.key != reached(n - 1).key;
        before += is_first ? 1 : 0;
        if (!is_final) return;
        patches(item.index / kPatchTiles).of[item.index % kPatchTiles] = before - 1;
        if (is_first) keys(before - 1) = item.key;
      });

  bounds_.host = {{diagonal_from({}, 2 * kFarthestTile), diagonal_from({}, -2 * kFarthestTile)}};
  TileLookup::Bounds* const bounds = bounds_.to_device().data();
  const Array<Tile> tiles = tiles_.resize(distinct);
  const auto old_indices = reserve_view(old_indices_, "scree::mpm::old_indices", distinct);
  parallel_for(
      space, "scree::mpm::describe_tiles", count, KOKKOS_LAMBDA(int n) {
        if (n > 0 && reached(n).key == reached(n - 1).key) return;
        const int b = reached(n).index / kPatchTiles, part = reached(n).index % kPatchTiles;
        const int index = patches(b).of[part];
        const Tile tile = tiles(index) = spacing.in_period(batches(b).tile + patch_offset(part));
        old_indices(index) = find_sorted(old_keys, old_count, reached(n).key);
        const auto widen = [](int& low, int& high, int coordinate) {
          Kokkos::atomic_fetch_min(&low, coordinate);
          Kokkos::atomic_fetch_max(&high, coordinate);
        };
        widen(bounds->low.x, bounds->high.x, tile.x);
        widen(bounds->low.y, bounds->high.y, tile.y);
        widen(bounds->low.z, bounds->high.z, tile.z);
      });
}

void Grid::rebuild(const Space& space, const Points& points, const Partition& partition,
                   const Communicator& ranks) {
  ++version_;
  find_tiles(space, points);
  halo_.connect(space, tiles_.device(), spacing_, partition, ranks);
  if (has_bodies_) bodies_.find(space, points, tiles_.device(), patches(), halo_, partition, ranks);
  const std::size_t node_count = std::size_t{kTileNodes} * tiles_with_bodies();
  for (Nodes* nodes : {&momenta_, &velocities_}) {
    ensure_capacity(nodes->with_forces, "scree::mpm::nodes", node_count);
    ensure_capacity(nodes->before_forces, "scree::mpm::bare_nodes", node_count);
  }
  query_terrain(space);
}

void Grid::query_terrain(const Space& space) {
  const std::size_t count = tiles_.size();
  if (world_view_.terrain.empty()) {
    fill_array(space, reserve_view(on_terrain_, "scree::mpm::on_terrain", count), 0);
    return;
  }
  const Boundary before = boundary();
  on_terrain_ = uninitialised_array<int>("scree::mpm::on_terrain", count);
  ground_ = uninitialised_array<NodeGround>("scree::mpm::ground", count * kTileNodes);
  find_ground(space, boundary(), before, old_indices());
  ground_view_.host = {{world_view_, spacing_, on_terrain_.data(), ground_.data()}};
  // This also waits for the kernel, before the old arrays are freed.
  ground_view_.to_device();
}

void Grid::clear(const Space& space, const Array<Vec4>& nodes) const {
  parallel_for_lanes<kTileNodes>(
      space, "scree::mpm::clear", tiles_with_bodies(), KOKKOS_LAMBDA(int tile, Lane lane) {
        for (const int node : lane.of(kTileNodes)) nodes(tile * kTileNodes + node) = Vec4{};
      });
}

void Grid::clear_momenta(const Space& space) const {
  clear(space, momenta_.with_forces);
  clear(space, momenta_.before_forces);
}

void Grid::update(const Space& space, double dt, double damping_factor, bool applies_boundary) {
  std::swap(momenta_, velocities_);
  const Array<Vec4> nodes = velocities_.with_forces;
  const Boundary conditions = boundary();
  const Vec3 fall = dt * world_view_.gravity;
  parallel_for_lanes<kTileNodes>(
      space, "scree::mpm::update_nodes", tiles_.size(), KOKKOS_LAMBDA(int tile, Lane lane) {
        const bool held = applies_boundary && conditions.reaches(tile);
        for (const int n : lane.of(kTileNodes)) {
          Vec4& node = nodes(tile * kTileNodes + n);
          const double mass = node.scalar();
          if (mass <= 0) continue;
          const Vec3 velocity = damping_factor * (node.vector() / mass + fall);
          node = vec4(held ? conditions.constrain(tile, n, velocity) : velocity, mass);
        }
      });
}

Array<Vec3> Grid::find_constraints(const Space& space, double dt) {
  const Array<Vec4> nodes = momenta_.with_forces;
  const Boundary conditions = boundary();
  const auto changes = reserve_view(constraints_, "scree::mpm::constraints",
                                    std::size_t{kTileNodes} * tiles_.size());
  parallel_for_lanes<kTileNodes>(
      space, "scree::mpm::find_constraints", tiles_.size(), KOKKOS_LAMBDA(int tile, Lane lane) {
        const bool held = conditions.reaches(tile);
        for (const int n : lane.of(kTileNodes)) {
          const int node = tile * kTileNodes + n;
          changes(node) = {};
          if (!held || nodes(node).scalar() <= 0) continue;
          const Vec3 free =
              nodes(node).vector() / nodes(node).scalar() + dt * conditions.world.gravity;
          changes(node) = conditions.constrain(tile, n, free) - free;
        }
      });
  return changes;
}

void Grid::find_old_velocities(const Space& space) const {
  const Nodes nodes = momenta_;
  parallel_for_lanes<kTileNodes>(
      space, "scree::mpm::divide_by_mass", tiles_with_bodies(), KOKKOS_LAMBDA(int tile, Lane lane) {
        for (const int n : lane.of(kTileNodes)) {
          const double mass = nodes.with_forces(tile * kTileNodes + n).scalar();
          Vec4& node = nodes.before_forces(tile * kTileNodes + n);
          if (mass > 0) node = (1 / mass) * node;
        }
      });
}

NodeFields Grid::borrow_nodes(const Space& space) const {
  clear(space, velocities_.with_forces);
  clear(space, velocities_.before_forces);
  return {velocities_.with_forces, velocities_.before_forces, 2};
}

}  // namespace scree::mpm

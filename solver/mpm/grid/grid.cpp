#include "scree/solver/mpm/grid/grid.hpp"

#include <algorithm>
#include <unordered_map>

#include "scree/solver/terrain/solid.hpp"

namespace scree::mpm {
namespace {

int index_of(std::span<const TileKey> keys, TileKey key) {
  const auto found = std::ranges::lower_bound(keys, key);
  return found != keys.end() && *found == key ? static_cast<int>(found - keys.begin())
                                              : Grid::kAbsent;
}

SCREE_FUNCTION double friction_under(const Boundary& boundary, Vec3 place,
                                     const SignedDistance& ground) {
  const Vec3 foot = place - ground.distance * ground.normal;
  const double cell = boundary.spacing.cell;
  if (ground.distance < cell && boundary.world.top_over(foot, foot.z) > foot.z + 0.25 * cell)
    return kInfinity;
  return boundary.world.terrain.ground_at(ground.piece, place).friction;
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

void Grid::rebuild(const Space& space, const Points& points, const Partition& partition,
                   const Communicator& ranks) {
  // Each tile is in up to eight patches, so only the distinct ones are sorted.
  const std::vector<Batch>& batches = points.batches.host;
  std::unordered_map<TileKey, int> seen(2 * batches.size());
  std::vector<std::pair<TileKey, int>> order;
  std::vector<Tile> found;
  patches_.host.resize(batches.size());
  for (std::size_t b = 0; b < batches.size(); ++b) {
    for (int n = 0; n < kPatchTiles; ++n) {
      int& index = patches_.host[b].of[n] = kAbsent;
      if (!spacing_.patch_has(n)) continue;
      const Tile tile = batches[b].tile + patch_offset(n);
      const auto [entry, is_new] = seen.try_emplace(tile.key(), found.size());
      index = entry->second;
      if (!is_new) continue;
      order.emplace_back(*entry);
      found.push_back(tile);
    }
  }
  std::ranges::sort(order);

  const std::vector<TileKey> old_keys = std::exchange(keys_, {});
  tiles_.host.clear();
  bounds_ = {};
  std::vector<int> sorted_index(found.size());
  for (const auto& [key, index] : order) {
    sorted_index[index] = tiles_.size();
    keys_.push_back(key);
    tiles_.host.push_back(found[index]);
    bounds_.include(spacing_.nodes_of(found[index]));
  }
  for (PatchTiles& patch : patches_.host) {
    for (int& index : patch.of) index = index == kAbsent ? kAbsent : sorted_index[index];
  }
  tiles_.to_device();
  patches_.to_device();

  halo_.connect(tiles_.host, partition, ranks);
  if (has_bodies_) bodies_.find(space, points, tiles_.host, patches_.host, halo_, partition, ranks);
  const std::size_t node_count = std::size_t{kTileNodes} * tiles_with_bodies();
  for (Nodes* nodes : {&momenta_, &velocities_}) {
    ensure_capacity(nodes->with_forces, "scree::mpm::nodes", node_count);
    ensure_capacity(nodes->before_forces, "scree::mpm::bare_nodes", node_count);
  }
  query_terrain(space, old_keys);
}

void Grid::query_terrain(const Space& space, std::span<const TileKey> old_keys) {
  if (world_view_.terrain.empty()) {
    ensure_capacity(on_terrain_, "scree::mpm::on_terrain", keys_.size());
    Kokkos::deep_copy(space, on_terrain_, 0);
    return;
  }
  const Boundary before = boundary();
  on_terrain_ = Array<int>("scree::mpm::on_terrain", keys_.size());
  ground_ = uninitialised_array<NodeGround>("scree::mpm::ground", keys_.size() * kTileNodes);
  DualArray<int> old_index;
  for (const TileKey key : keys_) old_index.host.push_back(index_of(old_keys, key));
  find_ground(space, boundary(), before, old_index.to_device());
  ground_view_.host = {{world_view_, spacing_, on_terrain_.data(), ground_.data()}};
  ground_view_.to_device();
  space.fence();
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

int Grid::find(Tile tile) const { return index_of(keys_, tile.key()); }

std::vector<int> Grid::tiles_in(const Box& box) const {
  std::vector<int> found;
  const Box within = intersection(box, bounds_.grown(0.5 * spacing_.cell));
  if (within.empty()) return found;
  for_tiles(spacing_.tile_of_node(within.low), spacing_.tile_of_node(within.high), [&](Tile tile) {
    if (const int index = find(tile); index != kAbsent) found.push_back(index);
  });
  return found;
}

}  // namespace scree::mpm

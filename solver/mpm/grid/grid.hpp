// The sparse background grid, which has only the tiles of nodes that this rank's points reach. It
// is rebuilt whenever they are sorted.
#pragma once

#include "scree/solver/mpm/grid/body_tiles.hpp"
#include "scree/solver/mpm/grid/boundary.hpp"
#include "scree/solver/mpm/points/points.hpp"

namespace scree::mpm {

// No point touches terrain that is more cells away than this. Its nearest node is then within a
// spline's reach of the terrain.
inline constexpr double kContactReach = 0.6;

// Half the edge of a cube of this volume, or of a square in plane strain. Unlike cbrt, Halley's
// iteration vectorises. It is within 0.1 % for up to four points along a cell.
SCREE_INLINE double point_radius(double volume, const GridGeometry& spacing) {
  const double cells = volume / spacing.cell_volume;
  double edge = 0.5;
  SCREE_UNROLL
  for (int n = 0; n < 3; ++n) {
    const double guess = edge * edge * (spacing.planar ? 1 : edge);
    const double weight = spacing.planar ? 3 : 2;
    edge *= (guess + weight * cells) / (weight * guess + cells);
  }
  return 0.5 * spacing.cell * edge;
}

// The terrain as the points see it, while the grid stays as it is.
struct GroundView {
  WorldView world;
  GridGeometry spacing;
  const int* on_terrain;  // these two are as in Boundary
  const NodeGround* nodes;

  SCREE_INLINE bool reaches(const PatchTiles& tiles) const {
    bool any = false;
    for (const int tile : tiles.of) any = any || (tile >= 0 && on_terrain[tile] != 0);
    return any;
  }
};

// A bit for each node of a tile.
using NodeMarks = std::uint64_t;

// Each node holds a momentum or a velocity.
struct Nodes {
  Array<Vec4> with_forces;    // with the step's forces, and with the node's mass
  Array<Vec4> before_forces;  // for FLIP; for solids, with the mean of their last volume increments
};

// Finds the tiles of a grid in a kernel.
struct TileLookup {
  // The lowest and the highest coordinates of any tile.
  struct Bounds {
    Tile low, high;
  };

  GridGeometry spacing;
  const TileKey* keys;  // ascending
  int count;
  const Bounds* bounds;

  // Returns the index of a tile, or Grid::kAbsent.
  SCREE_INLINE int find(Tile tile) const { return find_sorted(keys, count, tile.key()); }

  // Calls visit(index) for each tile that has a node within `radius` of the box.
  template <class Visit>
  SCREE_INLINE void each_near(const Box& box, double radius, const Visit& visit) const {
    if (count == 0 || box.empty()) return;
    const Tile low = spacing.tile_of_node(box.low - uniform(radius)), first = bounds->low;
    const Tile high = spacing.tile_of_node(box.high + uniform(radius)), last = bounds->high;
    for_tiles({max(low.x, first.x), max(low.y, first.y), max(low.z, first.z)},
              {min(high.x, last.x), min(high.y, last.y), min(high.z, last.z)}, [&](Tile tile) {
                const Box nodes = spacing.nodes_of(tile);
                const Vec3 gap = each_max(each_max(nodes.low - box.high, box.low - nodes.high), {});
                if (norm_squared(gap) > square(radius)) return;
                if (const int index = find(tile); index >= 0) visit(index);
              });
  }
};

class Grid {
 public:
  static constexpr int kAbsent = PatchTiles::kAbsent;

  Grid(const WorldView& world, GridGeometry spacing, int body_count, std::uint64_t ground_seed)
      : world_view_(world),
        spacing_(spacing),
        has_bodies_(body_count > 1),
        ground_seed_(ground_seed) {}

  // Gravity as it is felt in this step, on ground that may shake.
  void set_gravity(Vec3 gravity) { world_view_.gravity = gravity; }
  void release_faces(bool floor, bool walls) { floor_absorbs_ = floor, walls_absorb_ = walls; }

  // Collective.
  void rebuild(const Space& space, const Points& points, const Partition& partition,
               const Communicator& ranks);

  // The nodes of the bodies' own tiles follow those of the common ones.
  int tiles_with_bodies() const { return tiles_.size() + bodies_.count(); }
  // It tells apart the grids before and after a rebuild.
  std::int64_t version() const { return version_; }
  void clear(const Space& space, const Array<Vec4>& nodes) const;
  void clear_momenta(const Space& space) const;
  // Divides the momenta before forces by the masses that are on the nodes so far.
  void find_old_velocities(const Space& space) const;
  // The grid update. It divides the momenta by the masses, adds gravity, and scales the velocities
  // by `damping_factor`. With `applies_boundary` it applies the boundary conditions, which are
  // otherwise left to the water's solver.
  void update(const Space& space, double dt, double damping_factor, bool applies_boundary);

  // Before that update: returns the change that the boundary conditions will make to each node's
  // velocity. The caller may overwrite it.
  Array<Vec3> find_constraints(const Space& space, double dt);

  // Returns zeroed nodes for other work. They are free from the end of a step to the start of the
  // next.
  NodeFields borrow_nodes(const Space& space) const;
  Halo& halo() { return halo_; }
  BodyTiles& bodies() { return bodies_; }
  const BodyTiles& bodies() const { return bodies_; }

  const Nodes& momenta() const { return momenta_; }
  const Nodes& velocities() const { return velocities_; }
  const DeviceArray<Tile>& tiles() const { return tiles_; }
  // For each tile: its index before the last rebuild, or kAbsent.
  Array<int> old_indices() const { return Array<int>(old_indices_.data(), tiles_.size()); }
  Array<PatchTiles> patches() const { return Array<PatchTiles>(patches_.data(), patch_count_); }
  // The same, but with a body's own tiles where it meets another.
  Array<PatchTiles> body_patches() const { return has_bodies_ ? bodies_.patches() : patches(); }
  Boundary boundary() const {
    return {world_view_, spacing_,       tiles_.device(), on_terrain_,
            ground_,     floor_absorbs_, walls_absorb_,   ground_seed_};
  }
  // On the device. It is null without terrain.
  const GroundView* ground() const { return ground_view_.data(Side::kDevice); }
  GridGeometry spacing() const { return spacing_; }
  const DeviceArray<char>& owned() const { return halo_.owned(); }
  TileLookup lookup() const {
    return {spacing_, keys_.data(), tiles_.size(), bounds_.data(Side::kDevice)};
  }

  // It is public because nvcc allows no kernel in a private function.
  void find_tiles(const Space& space, const Points& points);

 private:
  void query_terrain(const Space& space);

  WorldView world_view_;
  GridGeometry spacing_;
  bool has_bodies_, floor_absorbs_ = false, walls_absorb_ = false;
  std::uint64_t ground_seed_;
  std::int64_t version_ = 0;
  Array<SortItem> reached_;  // by the patches
  Array<TileKey> keys_, old_keys_;
  DeviceArray<Tile> tiles_;
  Array<int> old_indices_;
  DualArray<TileLookup::Bounds> bounds_;
  Array<PatchTiles> patches_;
  int patch_count_ = 0;
  Nodes momenta_, velocities_;
  Array<Vec3> constraints_;
  Array<int> on_terrain_;
  Array<NodeGround> ground_;
  DualArray<GroundView> ground_view_;
  Halo halo_;
  BodyTiles bodies_;
};

}  // namespace scree::mpm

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

class Grid {
 public:
  static constexpr int kAbsent = PatchTiles::kAbsent;

  Grid(const WorldView& world, GridGeometry spacing, int body_count)
      : world_view_(world), spacing_(spacing), has_bodies_(body_count > 1) {}

  // Collective.
  void rebuild(const Space& space, const Points& points, const Partition& partition,
               const Communicator& ranks);

  // The nodes of the bodies' own tiles follow those of the common ones.
  int tiles_with_bodies() const { return tiles_.size() + bodies_.count(); }
  void clear(const Space& space, const Array<Vec4>& nodes) const;
  void clear_momenta(const Space& space) const;
  // Divides the momenta before forces by the masses that are on the nodes so far.
  void find_old_velocities(const Space& space) const;
  // The grid update. It divides the momenta by the masses, adds gravity, and scales the velocities
  // by `damping_factor`. With `applies_boundary` it applies the boundary conditions, which are
  // otherwise left to the water's solver.
  void update(const Space& space, double dt, double damping_factor, bool applies_boundary);

  // Returns zeroed nodes for other work. They are free from the end of a step to the start of the
  // next.
  NodeFields borrow_nodes(const Space& space) const;
  Halo& halo() { return halo_; }
  BodyTiles& bodies() { return bodies_; }
  const BodyTiles& bodies() const { return bodies_; }

  const Nodes& momenta() const { return momenta_; }
  const Nodes& velocities() const { return velocities_; }
  std::span<const Tile> tiles() const { return tiles_.host; }
  Array<PatchTiles> patches() const { return patches_.device(); }
  // The same, but with a body's own tiles where it meets another.
  Array<PatchTiles> body_patches() const { return has_bodies_ ? bodies_.patches() : patches(); }
  Boundary boundary() const {
    return {world_view_, spacing_, tiles_.device(), on_terrain_, ground_};
  }
  // On the device. It is null without terrain.
  const GroundView* ground() const { return ground_view_.data(Side::kDevice); }
  GridGeometry spacing() const { return spacing_; }
  bool owns(int tile) const { return halo_.owns(tile); }

  // Returns the index of each tile that has a node in the box.
  std::vector<int> tiles_in(const Box& box) const;
  int find(Tile tile) const;

 private:
  void query_terrain(const Space& space, std::span<const TileKey> old_keys);

  WorldView world_view_;
  GridGeometry spacing_;
  bool has_bodies_;
  std::vector<TileKey> keys_;  // ascending
  DualArray<Tile> tiles_;
  Box bounds_;
  DualArray<PatchTiles> patches_;
  Nodes momenta_, velocities_;
  Array<int> on_terrain_;
  Array<NodeGround> ground_;
  DualArray<GroundView> ground_view_;
  Halo halo_;
  BodyTiles bodies_;
};

}  // namespace scree::mpm

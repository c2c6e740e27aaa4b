// The boundary conditions that the terrain and the domain's faces impose on the nodes. Solids meet
// the terrain at their points instead (transfer/ground_contact.hpp), unless they are bonded to it.
#pragma once

#include "scree/physics/contact/coulomb.hpp"
#include "scree/solver/mpm/grid/vec4.hpp"
#include "scree/solver/mpm/points/tile.hpp"
#include "scree/solver/terrain/world.hpp"

namespace scree::mpm {

// Material comes to rest on the outermost node that is constrained. If the nodes within half a cell
// are constrained, that is the true surface on average.
inline constexpr double kHeldWithin = 0.499;  // cells

inline constexpr double kSplineReach = 1.5;  // cells

struct NodeGround {
  Vec3 normal;
  double friction;  // infinite under a layer that wakes, which is bonded to its bed
  double height;    // cells above the terrain
  // In cells. Within the node's cell, the terrain is no farther than this from the node's plane.
  double unevenness = 0;
  // At an edge, the share of the node's B-spline that is clear of the terrain, once it is known.
  double room = -1;
};

// The share of a node's B-spline that is above a plane so many cells below it.
SCREE_INLINE double share_above(double height) {
  const double far = min(fabs(height), double{kSplineReach});
  const double tail =
      far > 0.5 ? square(1.5 - far) * (1.5 - far) / 6 : 0.5 - far * (0.75 - far * far / 3);
  return height > 0 ? 1 - tail : tail;
}

struct Boundary {
  WorldView world;
  GridGeometry spacing;
  Array<Tile> tiles;
  Array<int> on_terrain;     // for each tile: is the terrain within reach of any of its nodes?
  Array<NodeGround> ground;  // for each node of those
  // The solids have dashpots at these faces, and are not held there.
  bool floor_absorbs = false, walls_absorb = false;
  std::uint64_t ground_seed = 0;  // for what the run draws of the ground

  SCREE_INLINE bool absorbs(int axis) const { return axis == 2 ? floor_absorbs : walls_absorb; }
  SCREE_INLINE Box free_of_faces() const { return world.closed.grown(-kHeldWithin * spacing.cell); }

  SCREE_INLINE bool reaches(int tile) const {
    const Box nodes = spacing.nodes_of(tiles(tile));
    return on_terrain(tile) || !free_of_faces().contains(nodes.low) ||
           !free_of_faces().contains(nodes.high);
  }

  // The share of a node's surroundings that material can fill, given the share that the terrain
  // leaves.
  SCREE_INLINE double room(int tile, int node, double over_terrain) const {
    const Vec3 position = spacing.node_position(tiles(tile), node);
    const Vec3 heights =
        each_min(position - world.closed.low, world.closed.high - position) / spacing.cell;
    // Terrain may lie on the floor, so only the nearer of the two counts.
    return share_above(heights.x) * share_above(heights.y) *
           min(share_above(heights.z), over_terrain);
  }
  SCREE_INLINE double share_over_plane(int tile, int node) const {
    return on_terrain(tile) ? share_above(ground(tile * kTileNodes + node).height) : 1;
  }

  // Whether the terrain has an edge or a thin part here, for which no plane can stand.
  SCREE_INLINE bool is_sharp(int tile, int node) const {
    return on_terrain(tile) && ground(tile * kTileNodes + node).unevenness == kInfinity;
  }

  // For a solid.
  SCREE_INLINE Vec3 constrain(int tile, int node, Vec3 velocity) const {
    Vec3 position = spacing.node_position(tiles(tile), node);
    if (on_terrain(tile)) {
      const NodeGround& under = ground(tile * kTileNodes + node);
      if (under.height < kHeldWithin && under.friction == kInfinity) return {};
      // The floor must not bear what rests on terrain that covers it, which would then lose its
      // friction. Where the two coincide, only a floor that sticks counts.
      const double cover =
          (position.z - world.closed.low.z) / spacing.cell * under.normal.z - under.height;
      if (under.normal.z > 0.5 && cover > (world.floor_sticks ? 1e-6 : -1e-6))
        position.z = max(position.z, free_of_faces().low.z);
    }
    return constrain_at_faces(position, velocity);
  }
  SCREE_INLINE Vec3 constrain_at_faces(Vec3 position, Vec3 velocity) const {
    const Box free = free_of_faces();
    SCREE_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      if (absorbs(axis)) continue;
      const bool low = position[axis]<free.low[axis], high = position[axis]> free.high[axis];
      if ((low || high) && world.sticks(axis)) return {};
      if (low) velocity[axis] = max(velocity[axis], 0.0);
      if (high) velocity[axis] = min(velocity[axis], 0.0);
    }
    return velocity;
  }
};

}  // namespace scree::mpm

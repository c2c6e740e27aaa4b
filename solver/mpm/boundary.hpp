// How the terrain and the domain's faces act on a node.
#pragma once

#include "scree/physics/contact/coulomb.hpp"
#include "scree/solver/mpm/quad.hpp"
#include "scree/solver/mpm/tile.hpp"
#include "scree/solver/world.hpp"

namespace scree::mpm {

// Material comes to rest on the outermost node that is held. Holding those within half a cell puts
// that level on the true surface, on average.
inline constexpr double kHeldWithin = 0.499;  // cells

struct Boundary {
  Surroundings around;
  Spacing spacing;
  Array<Tile> tiles;
  Array<int> on_terrain;  // for each tile: does the terrain hold any of its nodes?
  Array<Quad> ground;     // for each node of those: the normal (zero if free) and the friction

  SCREE_INLINE Box free_of_faces() const {
    return around.closed.grown(-kHeldWithin * spacing.cell);
  }

  SCREE_INLINE bool reaches(int tile) const {
    const Box nodes = spacing.nodes_of(tiles(tile));
    return on_terrain(tile) || !free_of_faces().contains(nodes.low) ||
           !free_of_faces().contains(nodes.high);
  }

  SCREE_INLINE Vec3 hold(int tile, int node, Vec3 velocity) const {
    if (on_terrain(tile)) {
      const Quad& under = ground(tile * kTileNodes + node);
      velocity += coulomb_change(velocity, under.vector(), under.scalar());
    }
    const Vec3 position = spacing.node_position(tiles(tile), node);
    const Box free = free_of_faces();
    SCREE_UNROLL
    for (int axis = 0; axis < 3; ++axis) {
      const bool low = position[axis]<free.low[axis], high = position[axis]> free.high[axis];
      if ((low || high) && around.sticks(axis)) return {};
      if (low) velocity[axis] = max(velocity[axis], 0.0);
      if (high) velocity[axis] = min(velocity[axis], 0.0);
    }
    return velocity;
  }
};

}  // namespace scree::mpm

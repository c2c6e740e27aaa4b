// Fences and stems as surfaces. Blocks have laws of their own for them, but points and grains meet
// them as they do the terrain.
#pragma once

#include "scree/solver/terrain/world.hpp"

namespace scree {

// The grid cannot resolve a stem that is thinner than a cell, so that acts on points by drag.
inline bool is_resolved(const Stem& stem, const Scene& scene) {
  return !scene.has_points() || 2 * stem.radius >= scene.grid.cell;
}

// A piece for each line, and one for all the resolved stems, in the user's coordinates. A fence is
// an upright, permeable sheet, and a line that only observes has no triangles. The view is of the
// terrain's top, about `origin`.
std::vector<TerrainPiece> barrier_pieces(const Scene& scene, const WorldView& world, Vec3 origin);

// For display: a mesh for each line, and then one for each stem, however thin. They reach only a
// little into the ground. A line that only observes has no triangles.
std::vector<TriangleMesh> drawn_barriers(const Scene& scene, const WorldView& world, Vec3 origin);

}  // namespace scree

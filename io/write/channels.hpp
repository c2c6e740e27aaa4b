// Points, blocks and terrain as grids to write. A grid refers to what it was made from.
#pragma once

#include <span>

#include "scree/io/write/vtkhdf.hpp"
#include "scree/solver/simulation.hpp"

namespace scree::io {

// This rank's points.
GridPart point_grid(const Simulation& simulation);
// Collective. This rank's share of the grid's nodes that have mass.
GridPart node_grid(const Simulation& simulation);
// The surfaces of those blocks that have not exited.
GridPart block_grid(const Scene& scene, std::span<const BlockRecord> blocks);
GridPart terrain_grid(std::span<const TerrainPiece> pieces);

}  // namespace scree::io

// Points, blocks and terrain as grids to write. A grid refers to what it was made from.
#pragma once

#include <span>

#include "scree/io/write/vtkhdf.hpp"
#include "scree/solver/driver/simulation.hpp"

namespace scree::io {

// This rank's points.
GridPart point_grid(const Simulation& simulation);
// Collective. This rank's share of the grid's nodes that have mass.
GridPart node_grid(const Simulation& simulation);
// Collective. On the first rank, the surfaces of the blocks that are there.
GridPart block_grid(const Scene& scene, const Simulation& simulation, const Communicator& ranks);
// On the first rank, the top of the layers where they have woken and settled again.
GridPart soil_grid(const Simulation& simulation, const Communicator& ranks);
GridPart terrain_grid(const Scene& scene, const Communicator& ranks);

}  // namespace scree::io

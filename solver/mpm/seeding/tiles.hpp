// The tiles of the grid that fills reach.
#pragma once

#include "scree/solver/mpm/seeding/fills.hpp"

namespace scree::mpm {

// Those that may hold sites of a lattice, each once. On a slope, a layer fills little of its box.
std::vector<Tile> tiles_of(const FillLattice& lattice, GridGeometry spacing);

// The number of tiles in the patches of a scene's layers. A thin layer has few points in each, so
// its nodes take most of its memory.
double tiles_of_layers(const Scene& scene, const World& world);

}  // namespace scree::mpm

// This rank's grains as grids to write. Without grains, they are empty.
#pragma once

#include "scree/io/write/vtkhdf.hpp"
#include "scree/solver/driver/simulation.hpp"

namespace scree::io {

// A vertex for each sphere.
GridPart sphere_grid(const Simulation& simulation);
// A line for each contact.
GridPart contact_grid(const Simulation& simulation);
// Collective. A vertex for each node onto which the grains are averaged.
GridPart average_grid(const Simulation& simulation);

}  // namespace scree::io

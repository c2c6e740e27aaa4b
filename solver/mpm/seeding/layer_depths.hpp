// Brings the depth of a layer onto the columns of its lattice, and keeps its volume.
#pragma once

#include "scree/solver/mpm/seeding/fills.hpp"

namespace scree::mpm {

// The mean depth over each column's footprint, in m and in the order of the sites. In plane strain
// that is taken along y = 0.
std::vector<double> layer_depths(const Fill& fill, const FillLattice& lattice, const World& world);

}  // namespace scree::mpm

#pragma once

#include "scree/solver/mpm/points/points.hpp"

namespace scree::mpm {

// The energy in J in the springs of this rank's contacts with the terrain.
double contact_energy(const Space& space, const Points& points, double stable_dt);

}  // namespace scree::mpm

// Sums over the contacts of this rank's points with the terrain.
#pragma once

#include "scree/solver/mpm/points/points.hpp"

namespace scree::mpm {

// The force on the terrain in a box, in N.
Vec3 contact_force(const Space& space, const Points& points, GridGeometry spacing, const Box& box);

// The energy in the springs, in J. `stable_dt` is as in TransferPlan.
double contact_energy(const Space& space, const Points& points, GridGeometry spacing,
                      double stable_dt);

}  // namespace scree::mpm

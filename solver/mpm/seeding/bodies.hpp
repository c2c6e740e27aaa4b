// Which fills form one body.
#pragma once

#include "scree/solver/mpm/seeding/fills.hpp"

namespace scree::mpm {

// Whether the scene has more than one fill, inflow or mantle of solids.
bool may_have_bodies(const Scene& scene);

// Sets the body of each lattice, and returns each body's coefficient of friction. Fills of one name
// are one body. So are unnamed fills that touch and start at the same velocity, or whose points
// come from one file. Layers that wake are body 0.
std::vector<double> assign_bodies(const Scene& scene, const World& world,
                                  std::span<FillLattice> lattices);

}  // namespace scree::mpm

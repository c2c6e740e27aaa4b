// Between the water's nodes and the points, of water and of sand.
#pragma once

#include "scree/solver/mpm/transfer.hpp"

namespace scree::water {

// As mpm::transfer. The scalars of the velocities are the pressure to add to what a point keeps,
// and Effect::crowding.
void transfer(const Space& space, const mpm::Points& points, const mpm::Pass& pass,
              const mpm::Grid& grid, const Water& law, const mpm::Transfer& plan,
              const mpm::Nodes& velocities, const mpm::Nodes& momenta, mpm::Outcome* outcome);

// Collective. Adds to Fields::grains.
void spread_grains(const Space& space, const mpm::Points& points, mpm::Grid& grid,
                   std::span<const mpm::Bulk> bulks, double cell_volume,
                   const Array<mpm::Quad>& grains);

}  // namespace scree::water

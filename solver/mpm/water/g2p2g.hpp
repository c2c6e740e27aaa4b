// Between the water's nodes and the points, of water and of sand.
#pragma once

#include "scree/solver/mpm/transfer/g2p2g.hpp"

namespace scree::water {

// As mpm::transfer. The scalars of the velocities are the pressure to add to what a point keeps,
// and Effect::crowding.
void g2p2g(const Space& space, const mpm::Points& points, const mpm::Pass& pass,
           const mpm::Grid& grid, const NewtonianFluid& law, const mpm::TransferPlan& plan,
           const mpm::Nodes& velocities, const mpm::Nodes& momenta, mpm::TransferStatus* status);

// Collective. Adds to Fields::grains.
void p2g_skeleton(const Space& space, const mpm::Points& points, mpm::Grid& grid,
                  std::span<const mpm::BulkProperties> bulks, double cell_volume,
                  const Array<mpm::Quad>& grains);

}  // namespace scree::water

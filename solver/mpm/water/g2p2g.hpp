// The transfers between the water's nodes and the points of water and of solids.
#pragma once

#include "scree/solver/mpm/transfer/g2p2g.hpp"

namespace scree::water {

// As mpm::g2p2g, for a pass of water. The scalar of the velocities with forces is the pressure to
// add to what a point keeps, and that of those before forces is PressureCorrection::concentration.
void g2p2g(const Space& space, const mpm::Points& points, const mpm::Pass& pass,
           const mpm::Grid& grid, const NewtonianFluid& law, const mpm::TransferPlan& plan,
           const mpm::Nodes& velocities, const mpm::Nodes& momenta, mpm::TransferStatus* status);

// Collective. Adds the solids' volume and drag coefficients to NodeState::skeleton.
void p2g_skeleton(const Space& space, const mpm::Points& points, mpm::Grid& grid,
                  const Array<mpm::Vec4>& skeleton);

}  // namespace scree::water

// The kernels that come before the pressure solve. They find the solids around each listed node,
// the free surface, and the fluxes.
#pragma once

#include "scree/solver/mpm/water/fields.hpp"

namespace scree::water {

void find_geometry(const Space& space, const NodeList& nodes, const NodeState& fields);
// Counts the wet nodes less the dry ones around each block's foot, as the x of a force.
void find_submerged(const Space& space, const Array<TileShare>& shares, const NodeState& fields,
                    const Array<dem::Wrench>& votes);
void find_level_sets(const Space& space, const NodeList& nodes, const NodeState& fields);
// Gives the solids their buoyancy over `time`, and then applies their boundary conditions.
void apply_buoyancy(const Space& space, const NodeList& nodes, const NodeState& fields,
                    double time);
// Also sets each node's pressure to that which the points brought.
void find_fluxes(const Space& space, const NodeList& nodes, const NodeState& fields);

}  // namespace scree::water

// Finds where the water is, and what it has around it. Each works on the nodes listed.
#pragma once

#include "scree/solver/mpm/water/fields.hpp"

namespace scree::water {

void find_geometry(const Space& space, const NodeList& nodes, const NodeState& fields);
// Around each block's foot: the wet nodes less the dry ones, as the force's x.
void find_submerged(const Space& space, const Array<TileShare>& shares, const NodeState& fields,
                    const Array<dem::Wrench>& votes);
void find_level_sets(const Space& space, const NodeList& nodes, const NodeState& fields);
// Gives the sand its buoyancy over `time`, and then lets the boundary hold it.
void apply_buoyancy(const Space& space, const NodeList& nodes, const NodeState& fields,
                    double time);
// Takes the pressure that the points brought, too.
void find_fluxes(const Space& space, const NodeList& nodes, const NodeState& fields);

}  // namespace scree::water

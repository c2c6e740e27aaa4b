// Finds where the water is, and what it has around it. Each works on the nodes listed.
#pragma once

#include "scree/solver/mpm/water/fields.hpp"

namespace scree::water {

void find_sites(const Space& space, const NodeList& nodes, const Fields& fields);
// Around each block's foot: the wet nodes less the dry ones, as the force's x.
void find_footings(const Space& space, const Array<Share>& shares, const Fields& fields,
                   const Array<rigid::Wrench>& votes);
void find_levels(const Space& space, const NodeList& nodes, const Fields& fields);
// Gives the sand its buoyancy over `time`, and then lets the boundary hold it.
void lift_sand(const Space& space, const NodeList& nodes, const Fields& fields, double time);
// Takes the pressure that the points brought, too.
void find_fluxes(const Space& space, const NodeList& nodes, const Fields& fields);

}  // namespace scree::water

// The kernels that solve a crowd's contacts, by projected Gauss-Seidel with a round Coulomb cone.
#pragma once

#include "scree/solver/dem/crowd/constraints.hpp"

namespace scree::crowd {

// Gives the blocks the impulses that the links start with.
void warm_start(const Space& space, const View& view, const Constraints& links);

// Skips the links whose blocks have been still since the last sweep. Sets `stirred` to the sweep's
// number if it changes a velocity by more than `tolerance`.
void sweep(const Space& space, const View& view, const Constraints& links, int number,
           double tolerance, int* stirred);

// Shifts the blocks out of each other. Their velocities stay, so nothing is thrown.
void separate(const Space& space, const View& view, const Constraints& links);

// Once the blocks have closed their gaps: aims the spots that were struck at their rebound.
void apply_restitution(const Space& space, const View& view, const Constraints& links,
                       Vec3 gravity);

void find_hits(const Space& space, const View& view, const Constraints& links, Vec3 gravity,
               const Array<Hit>& hits);

}  // namespace scree::crowd

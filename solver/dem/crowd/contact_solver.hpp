// The contact solver of a crowd: projected Gauss-Seidel, with one kernel for each colour.
#pragma once

#include "scree/solver/dem/crowd/constraints.hpp"

namespace scree::dem::crowd {

// Applies the impulses that the constraints start with.
void warm_start(const Space& space, const CrowdView& view, const Constraints& constraints);

struct Iteration {
  int number;
  int isolated_repeats;   // An isolated manifold is solved this often at once, as that is cheap.
  int* last_unconverged;  // It is raised to `number` if any velocity still changes.
};

// Skips the manifolds whose blocks have not changed since the iteration before.
void solve_velocities(const Space& space, const CrowdView& view, const Constraints& constraints,
                      const Iteration& iteration);

// Shifts the blocks out of each other. It leaves their velocities alone, so nothing is thrown.
void correct_positions(const Space& space, const CrowdView& view, const Constraints& constraints);

// These two do nothing unless probes need the blocks' reactions. The first clears those of the
// listed blocks that move, and the second adds a share of the impulses from static surfaces.
void forget_reactions(const Space& space, const CrowdView& view, const Array<int>& list);
void note_reactions(const Space& space, const CrowdView& view, const Constraints& constraints,
                    const WorldView& world, double share);

}  // namespace scree::dem::crowd

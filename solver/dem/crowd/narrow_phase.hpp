// A crowd's narrow phase. It finds speculative contacts: all points that may close within the step,
// if the blocks keep the velocities that their solver bodies have now. The kernels are in
// pair_manifolds.cpp and ground_manifolds.cpp.
#pragma once

#include "scree/solver/dem/crowd/crowd_view.hpp"
#include "scree/solver/terrain/world.hpp"

namespace scree::dem::crowd {

void collide_pairs(const Space& space, const CrowdView& view, const Array<int>& list);
// In the second pass of a step it skips the blocks whose motion has hardly changed.
void collide_ground(const Space& space, const CrowdView& view, const Array<int>& list,
                    const WorldView& world, bool is_second_pass);

// Bonds the pairs that touch, if both blocks have a bond's strength.
void make_bonds(const Space& space, const CrowdView& view, const Array<int>& list);

// The deepest overlap of any manifold, over the cube root of its smaller block's volume.
double deepest_overlap(const Space& space, const CrowdView& view);

}  // namespace scree::dem::crowd

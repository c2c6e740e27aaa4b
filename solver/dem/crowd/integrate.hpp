// The kernels that take a crowd's blocks into a step and out of it, by semi-implicit Euler.
#pragma once

#include "scree/solver/dem/crowd/crowd_view.hpp"

namespace scree::dem::crowd {

// Sets the frames and bounding spheres. The solver bodies are left as if the blocks were fixed.
void update_frames(const Space& space, const CrowdView& view, const Array<int>& list);

// Gives the blocks that are awake their mass, and the velocity that they would have without
// contacts.
void integrate_velocities(const Space& space, const CrowdView& view, const Array<int>& list);

// Copies the solver bodies' velocities, and starts the count of the solver's iterations anew.
void record_velocities(const Space& space, const CrowdView& view, const Array<int>& list,
                       Twist* copy);

// Keeps only a share of the change of velocity since the end of compression.
void scale_restitution(const Space& space, const CrowdView& view, const Array<int>& list,
                       double share);

// A block that needs continuous collision detection gets only its new velocity, and is listed in
// `ccd_fallback`. Raises `failed` to the index plus one of a block whose motion is no longer
// finite.
void integrate_positions(const Space& space, const CrowdView& view, const Array<int>& list,
                         const WorldView& world, int* failed,
                         Collection<SmallIsland>& ccd_fallback);

// Observes the blocks that integrate_positions() has moved. `before` gets a copy of each, and with
// `is_repeated` they are first restored from it.
void observe_motion(const Space& space, const CrowdView& view, const Array<int>& list,
                    const WorldView& world, const EventQueue& queue, double time,
                    const Bodies& before, bool is_repeated);

}  // namespace scree::dem::crowd

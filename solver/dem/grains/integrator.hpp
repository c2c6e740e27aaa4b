// Moves the awake grains by the leapfrog method (Verlet 1967).
#pragma once

#include "scree/solver/dem/grains/body_forces.hpp"
#include "scree/solver/dem/grains/flow_meters.hpp"
#include "scree/solver/dem/grains/grain_store.hpp"

namespace scree::grains {

// The force with which this rank's free grains push the lid up, in N.
double lift_on_lid(const Space& space, const GrainStore& held);

// Applies and clears the loads. Returns the speed of the fastest sphere, or infinity if any speed
// is not a number.
double integrate(const Space& space, const GrainStore& held, const BodyForceView& field,
                 const Array<FlowMeter>& meters, double lid_speed, double dt);

}  // namespace scree::grains

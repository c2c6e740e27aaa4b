// Moves the grains that are awake, by the leapfrog rule.
#pragma once

#include "scree/solver/dem/spheres/body_forces.hpp"
#include "scree/solver/dem/spheres/flow_meters.hpp"
#include "scree/solver/dem/spheres/grain_store.hpp"

namespace scree::grains {

// N, with which this rank's free grains push the lid up.
double lift_on_lid(const Space& space, const GrainStore& held);

// Uses up the loads. Returns the speed of the fastest sphere, which is infinite if any is no
// number.
double integrate(const Space& space, const GrainStore& held, const BodyForceView& field,
                 const Array<FlowMeter>& meters, double lid_speed, double dt);

}  // namespace scree::grains

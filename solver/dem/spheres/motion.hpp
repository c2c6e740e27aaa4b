// Moves the grains that are awake, by the leapfrog rule.
#pragma once

#include "scree/solver/dem/spheres/gates.hpp"
#include "scree/solver/dem/spheres/store.hpp"
#include "scree/solver/dem/spheres/weather.hpp"

namespace scree::grains {

// N, with which this rank's free grains push the lid up.
double lift_on_lid(const Space& space, const Store& held);

// Uses up the loads. Returns the speed of the fastest sphere, which is infinite if any is no
// number.
double move(const Space& space, const Store& held, const Climate& climate, const Array<Gate>& gates,
            double lid_speed, double step);

}  // namespace scree::grains

// Finds where material points may leak into terrain that the MPM grid cannot resolve.
#pragma once

#include "scree/solver/core/errors.hpp"
#include "scree/solver/terrain/world.hpp"

namespace scree {

// Warns of a wall that is under two cells thick.
void warn_of_leaks(const Scene& scene, const World& world, const Warn& warn);

}  // namespace scree

// Finds the apex of the talus on a block's way, from which its shadow angle is taken.
#pragma once

#include <optional>

#include "scree/solver/terrain/world.hpp"

namespace scree::dem {

// On the ground under the straight line from a block's start to its stop: the foot of the cliff,
// which is the stretch that falls farthest below a slope of 45 degrees. Without a cliff of a tenth
// of the whole drop, it is the ground at the start. There is none without ground.
std::optional<Vec3> talus_apex(const WorldView& world, Vec3 start, Vec3 stop);

}  // namespace scree::dem

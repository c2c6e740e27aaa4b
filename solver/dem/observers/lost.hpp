// Tells whether a block that has stopped lies in a gap of the terrain rather than on its ground.
#pragma once

#include "scree/solver/terrain/world.hpp"

namespace scree::dem {

// It does if it is stuck in a hole, has come to lie on a floor or a lower piece under a raster, or
// is wedged under a piece of ground whose rim stands proud of the rest.
bool lies_in_gap(const WorldView& world, Vec3 position, double radius);

}  // namespace scree::dem

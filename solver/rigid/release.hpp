// Places a scene's blocks.
#pragma once

#include "scree/solver/errors.hpp"
#include "scree/solver/rigid/block.hpp"
#include "scree/solver/rigid/hulls.hpp"
#include "scree/solver/world.hpp"

namespace scree::rigid {

// A block that starts partly in the ground or a wall is moved clear of it, with a warning.
std::vector<Block> release(const Scene& scene, const World& world, const Hulls& hulls,
                           const Warn& warn);

}  // namespace scree::rigid

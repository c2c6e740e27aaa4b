// Refuses scenes that would give a wrong answer or none.
#pragma once

#include "scree/solver/terrain/world.hpp"

namespace scree {

// Makes the general checks and those of each module. It throws bad input that names the key.
void check(const Scene& scene, std::span<const BlockRelease> blocks);
// Fences and forests act only on blocks, so none may stand where points or grains could get.
void check_barriers(const Scene& scene, const World& world);

}  // namespace scree

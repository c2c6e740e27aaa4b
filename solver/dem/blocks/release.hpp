// Places a scene's blocks.
#pragma once

#include "scree/solver/core/errors.hpp"
#include "scree/solver/dem/bodies/block.hpp"
#include "scree/solver/dem/bodies/hulls.hpp"
#include "scree/solver/terrain/world.hpp"

namespace scree::dem {

// All blocks of a run meet the same bumps.
inline std::uint64_t ground_seed(const Scene& scene, const BlockRelease& given) {
  return splitmix64(splitmix64(scene.run.seed) + given.run);
}

// The block with that id, exactly where it was given.
Block make_block(int id, const BlockRelease& given, const Scene& scene, const Hulls& hulls,
                 const World& world);

// Hands each block in turn to `take`. One that starts partly in the ground or a wall is first moved
// clear of it, with a warning.
void release(const Scene& scene, std::span<const BlockRelease> releases, const World& world,
             const Hulls& hulls, const Warn& warn, const std::function<void(const Block&)>& take);

// The shortest move along `way` that frees a block of the terrain, to within `tolerance`; infinite
// if none up to `farthest` does.
double lift_needed(const Hull& hull, const Pose& pose, const TerrainView& terrain, Vec3 way,
                   double farthest, double tolerance);

}  // namespace scree::dem

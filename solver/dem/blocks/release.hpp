// Places a scene's blocks.
#pragma once

#include "scree/solver/core/errors.hpp"
#include "scree/solver/dem/bodies/block.hpp"
#include "scree/solver/dem/bodies/hulls.hpp"
#include "scree/solver/terrain/world.hpp"

namespace scree::dem {

// The caller sets its id, its hull and its seed for the ground's roughness.
Block make_block(const BlockRelease& given, const Shape& shape, Vec3 origin, bool planar);

// A block that starts partly in the ground or a wall is moved clear of it, with a warning.
std::vector<Block> release(const Scene& scene, std::span<const BlockRelease> releases,
                           const World& world, const Hulls& hulls, const Warn& warn);

// The shortest move along `way` that frees a block of the terrain, to within `tolerance`; infinite
// if none up to `farthest` does.
double lift_needed(const Hull& hull, const Pose& pose, const TerrainView& terrain, Vec3 way,
                   double farthest, double tolerance);

}  // namespace scree::dem

// Makes the points of a scene's fills, each on the rank that owns it.
#pragma once

#include "scree/physics/hull.hpp"
#include "scree/solver/mpm/points/points.hpp"
#include "scree/solver/terrain/world.hpp"

namespace scree::mpm {

// No point starts inside one of these. The hull is on the device.
struct Obstacle {
  const Hull* hull;
  Pose pose;
};

// Collective.
Points seed(const Space& space, const Scene& scene, const World& world,
            std::vector<Obstacle> obstacles, Partition& partition, const Communicator& ranks);

}  // namespace scree::mpm

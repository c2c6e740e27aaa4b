// What a ground law knows of a block's contact, and what it may change.
#pragma once

#include "scree/physics/law_set.hpp"
#include "scree/physics/vector.hpp"

namespace scree {

struct ContactState {
  Vec3 velocity;  // of the block's point that touches
  Vec3 normal;    // of the ground
  double mass;    // kg
  double volume;  // m3
  double slip;    // m, on ground that hardens
};

struct ContactCoefficients {
  double friction, restitution;
  double rolling;  // the resisting moment, over the normal force and its arm
};

}  // namespace scree

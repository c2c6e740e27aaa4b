// A block, as the water sees it for a step.
#pragma once

#include "scree/solver/dem/bodies/block.hpp"

namespace scree::water {

struct ImmersedBody {
  const Hull* hull;  // on the device
  Pose pose;         // in the middle of the step
  double radius;     // m; 0 for a block that is gone
  double inverse_mass;
  Mat3 inverse_inertia;
  double lightness;      // m2/kg: one over the mass behind a unit of its broadest face
  dem::Twist unloaded;   // at the end of the step, were there no water
  dem::Wrench load;      // from the water
  bool stands_in_water;  // where it is near the ground

  SCREE_INLINE dem::Twist motion(double dt) const {
    return {unloaded.velocity + dt * inverse_mass * load.force,
            unloaded.spin + dt * (inverse_inertia * load.torque)};
  }
};

}  // namespace scree::water

// A block, as the water sees it for a step.
#pragma once

#include "scree/solver/coupling/balance.hpp"

namespace scree::water {

struct Body {
  const Hull* hull;  // on the device
  Pose pose;         // in the middle of the step
  double radius;     // m; 0 for a block that is gone
  double inverse_mass;
  Mat3 inverse_inertia;
  double lightness;           // m2/kg: one over the mass behind a unit of its broadest face
  coupling::Motion unloaded;  // at the end of the step, were there no water
  rigid::Wrench load;         // from the water
  bool stands_in_water;       // where it is near the ground

  SCREE_INLINE coupling::Motion motion(double step) const {
    return {unloaded.velocity + step * inverse_mass * load.force,
            unloaded.spin + step * (inverse_inertia * load.torque)};
  }
};

}  // namespace scree::water

// A block as a contact solver sees it.
#pragma once

#include "scree/solver/dem/bodies/block.hpp"

namespace scree::dem {

struct SolverBody : Twist {
  double inverse_mass = 0;  // 0 if the block is fixed or asleep
  Sym3 inverse_inertia;     // in world axes
  Vec3 shift;               // It undoes overlap without adding speed.

  SCREE_INLINE bool moves() const { return inverse_mass > 0; }

  // The matrix that turns an impulse at `arm` into the change of that point's velocity.
  SCREE_INLINE Mat3 mobility(Vec3 arm) const {
    const Mat3 w = full(inverse_inertia);
    const Mat3 turned = transpose({cross(arm, w.x), cross(arm, w.y), cross(arm, w.z)});
    return diagonal(uniform(inverse_mass)) +
           Mat3{cross(arm, turned.x), cross(arm, turned.y), cross(arm, turned.z)};
  }
};

}  // namespace scree::dem

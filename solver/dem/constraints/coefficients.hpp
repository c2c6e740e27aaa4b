// The friction, restitution and rolling resistance of each kind of contact.
#pragma once

#include "scree/physics/contact/stem.hpp"
#include "scree/solver/dem/bodies/block.hpp"

namespace scree::dem {

// A static surface is a piece of the terrain, which count from 0, or one of these.
inline constexpr int kSlipWall = -1, kStickWall = -2, kStem = -3;

SCREE_INLINE ContactCoefficients coefficients_between(const Block& a, const Block& b) {
  return {0.5 * (a.friction + b.friction), 0.5 * (a.restitution + b.restitution),
          0.5 * (a.rolling + b.rolling)};
}

// `ground` is null unless the surface is terrain. The velocity is that of the block's point.
SCREE_INLINE ContactCoefficients coefficients_on(const Block& block, int surface,
                                                 const Ground* ground, Vec3 velocity, Vec3 normal) {
  if (ground) return ground->coefficients({velocity, normal, block.mass, block.slip});
  if (surface == kSlipWall) return {0, 0, 0};
  return {surface == kStem ? kStemFriction : 1, 0, block.rolling};
}

// Of two blocks, the smaller one that is free sets the arm of the rolling resistance.
SCREE_INLINE double free_radius(const Block& block, const Hull& hull) {
  return block.is_fixed ? kInfinity : hull.outer_radius;
}

}  // namespace scree::dem

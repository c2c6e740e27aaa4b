// The friction, restitution and rolling resistance of each kind of contact.
#pragma once

#include "scree/physics/contact/stem.hpp"
#include "scree/solver/dem/bodies/reactions.hpp"

namespace scree::dem {

SCREE_INLINE ContactCoefficients coefficients_between(const Block& a, const Block& b) {
  return {0.5 * (a.friction + b.friction), 0.5 * (a.restitution + b.restitution),
          0.5 * (a.rolling + b.rolling)};
}

// A corner that bears a block is crushed flat over a small footprint. That ends the rocking of a
// polyhedron on facets that are nearly level, where its impacts lose next to nothing.
inline constexpr double kRockingResistance = 0.01;

SCREE_INLINE ContactCoefficients coefficients_on_ground(const Block& block, const Ground& ground,
                                                        Vec3 velocity, Vec3 normal) {
  const ContactState state{velocity, normal, block.mass, block.volume, block.slip};
  ContactCoefficients result = ground.is_drawn
                                   ? ground.in_run(block.ground_seed).coefficients(state)
                                   : ground.coefficients(state);
  if (block.scar.is_seated() && ground.yields())
    result.friction += block.scar.rim_slope, result.rolling += block.scar.rim_slope;
  if (block.is_rocking()) result.rolling = max(result.rolling, kRockingResistance);
  return result;
}

// `ground` is null unless the surface is terrain. The velocity is that of the block's point.
SCREE_INLINE ContactCoefficients coefficients_on(const Block& block, int surface,
                                                 const Ground* ground, Vec3 velocity, Vec3 normal) {
  if (ground) return coefficients_on_ground(block, *ground, velocity, normal);
  if (surface == kSlipWall) return {0, 0, 0};
  return {surface == kStem ? kStemFriction : 1, 0, block.rolling};
}

// Of two blocks, the smaller one that is free sets the arm of the rolling resistance.
SCREE_INLINE double free_radius(const Block& block, const Hull& hull) {
  return block.is_fixed ? kInfinity : hull.outer_radius;
}

}  // namespace scree::dem

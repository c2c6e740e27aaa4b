// Two soft spheres that touch: a linear spring and dashpot (Cundall and Strack 1979), with springs
// that yield against sliding and against turning.
#pragma once

#include "scree/physics/vector.hpp"

namespace scree {

// What a contact remembers, in m.
struct Stretch {
  Vec3 slide, turn;
};

struct Spring {
  double stiffness = 0;  // N/m
  double damping = 0;    // kg/s
};

struct Roughness {
  double friction, rolling;
};

// How the first sphere moves against the second, where they touch.
struct Rub {
  Vec3 normal;  // towards the first
  double overlap;
  Vec3 velocity;
  Vec3 turning;  // the spin, times the reduced radius
};

// On the first.
struct SpringForces {
  double push;
  Vec3 friction;
  Vec3 brake;  // the moment, over the reduced radius
};

// A sphere then rings as fast across the normal as along it.
inline constexpr double kShearShare = 2.0 / 7;

// These have no branches, so that they vectorise.
SCREE_INLINE Vec3 yielding_force(Vec3& stretch, Vec3 velocity, const Spring& spring, double limit,
                                 double step) {
  const Vec3 trial = stretch + step * velocity;
  const Vec3 force = -kShearShare * (spring.stiffness * trial + spring.damping * velocity);
  const double size = norm(force), stiffness = kShearShare * spring.stiffness;
  const bool yields = size > limit;
  // The stretch that bears the limit, for each N of that force.
  const double give = yields ? limit / (size * stiffness) : 0;
  stretch = (yields ? 0.0 : 1.0) * trial - give * force;
  return (yields ? give * stiffness : 1.0) * force;
}

template <bool kRolls = true>
SCREE_INLINE SpringForces spring_forces(const Rub& rub, const Spring& spring,
                                        const Roughness& rough, double step, Stretch& stretch) {
  const double parting = dot(rub.velocity, rub.normal);
  const double push =
      rub.overlap > 0 ? max(spring.stiffness * rub.overlap - spring.damping * parting, 0.0) : 0;
  stretch.slide = across(stretch.slide, rub.normal);
  return {push,
          yielding_force(stretch.slide, rub.velocity - parting * rub.normal, spring,
                         rough.friction * push, step),
          kRolls ? yielding_force(stretch.turn, rub.turning, spring, rough.rolling * push, step)
                 : Vec3{}};
}

SCREE_INLINE double stored_energy(const Spring& spring, double overlap, const Stretch& stretch) {
  const double across = norm_squared(stretch.slide) + norm_squared(stretch.turn);
  return 0.5 * spring.stiffness * (square(max(overlap, 0.0)) + kShearShare * across);
}

// The share of critical damping that gives this restitution, from 0.14 to 1. The dashpot never
// pulls, so the spheres part before their overlap is gone (Schwager and Pöschel 2008).
inline double damping_ratio(double restitution) {
  double low = 0, high = 1;
  for (int halving = 0; halving < 50; ++halving) {
    const double ratio = (low + high) / 2;
    (exp(-2 * ratio * acos(ratio) / sqrt(1 - square(ratio))) > restitution ? low : high) = ratio;
  }
  return low;
}

}  // namespace scree

// The linear spring-dashpot law for soft spheres (Cundall and Strack 1979). Sliding and rolling
// each have a spring with a Coulomb limit (Luding 2008).
#pragma once

#include "scree/physics/vector.hpp"

namespace scree {

// The extensions of the springs against sliding and turning, in m.
struct SpringHistory {
  Vec3 sliding, turn;
};

struct SpringDashpot {
  double stiffness = 0;  // N/m
  double damping = 0;    // kg/s
};

struct FrictionCoefficients {
  double friction, rolling;
};

// The motion of the first sphere relative to the second, at their contact.
struct ContactKinematics {
  Vec3 normal;  // towards the first sphere
  double overlap;
  Vec3 velocity;
  Vec3 rolling_velocity;  // the relative spin, times the reduced radius
};

// These act on the first sphere, and are in N.
struct SpringDashpotForces {
  double push;
  Vec3 friction;
  Vec3 rolling_resistance;  // the moment, divided by the reduced radius
};

// With this ratio, a sphere vibrates as fast across the normal as along it.
inline constexpr double kTangentialStiffnessRatio = 2.0 / 7;

// Extends a damped spring, and returns its force, which is capped at the limit. This and the next
// function have no branches, so that they vectorise.
SCREE_INLINE Vec3 coulomb_spring_force(Vec3& history, Vec3 velocity, const SpringDashpot& spring,
                                       double limit, double dt) {
  const Vec3 trial = history + dt * velocity;
  const Vec3 force =
      -kTangentialStiffnessRatio * (spring.stiffness * trial + spring.damping * velocity);
  const double size = norm(force), stiffness = kTangentialStiffnessRatio * spring.stiffness;
  const bool yields = size > limit;
  // `give` turns the trial force into the extension that bears just the limit.
  const double give = yields ? limit / (size * stiffness) : 0;
  history = (yields ? 0.0 : 1.0) * trial - give * force;
  return (yields ? give * stiffness : 1.0) * force;
}

template <bool kRolls = true>
SCREE_INLINE SpringDashpotForces spring_dashpot_forces(const ContactKinematics& contact,
                                                       const SpringDashpot& spring,
                                                       const FrictionCoefficients& coefficients,
                                                       double dt, SpringHistory& history) {
  const double separation_speed = dot(contact.velocity, contact.normal);
  const double push =
      contact.overlap > 0
          ? max(spring.stiffness * contact.overlap - spring.damping * separation_speed, 0.0)
          : 0;
  history.sliding = across(history.sliding, contact.normal);
  return {
      push,
      coulomb_spring_force(history.sliding, contact.velocity - separation_speed * contact.normal,
                           spring, coefficients.friction * push, dt),
      kRolls ? coulomb_spring_force(history.turn, contact.rolling_velocity, spring,
                                    coefficients.rolling * push, dt)
             : Vec3{}};
}

SCREE_INLINE double stored_energy(const SpringDashpot& spring, double overlap,
                                  const SpringHistory& history) {
  const double across = norm_squared(history.sliding) + norm_squared(history.turn);
  return 0.5 * spring.stiffness * (square(max(overlap, 0.0)) + kTangentialStiffnessRatio * across);
}

// Returns the share of critical damping that gives this restitution, from 0.14 to 1. The dashpot
// never pulls, so the spheres part before their overlap is gone (Schwager and Pöschel 2008).
inline double damping_ratio(double restitution) {
  double low = 0, high = 1;
  for (int halving = 0; halving < 50; ++halving) {
    const double ratio = (low + high) / 2;
    (exp(-2 * ratio * acos(ratio) / sqrt(1 - square(ratio))) > restitution ? low : high) = ratio;
  }
  return low;
}

}  // namespace scree

// What two spheres do to each other.
#pragma once

#include "scree/solver/dem/spheres/parameters.hpp"

namespace scree::grains {

enum class PairState : int { kNone, kTouching, kBridged };

// The first is the larger, or else has the lower id. So all ranks agree on it.
struct Pair {
  int first, second;
  PairState state;
};

// It is blank while the pair has no bond.
struct ContactState {
  SpringHistory history;
  SpringDashpot spring;
};

// On the first sphere, whose centre lies along the normal from the point.
struct ContactForce {
  Vec3 normal, force, rolling_resistance;
  Vec3 leverage;  // the force's moment on either sphere, over its arm
  double overlap, arm, other_arm;

  SCREE_INLINE Vec3 torque() const { return arm * leverage + rolling_resistance; }
  SCREE_INLINE Vec3 other_torque() const { return other_arm * leverage - rolling_resistance; }
};

// Each then has more than half of itself within the other, or is about to pass through a wall.
SCREE_INLINE bool is_too_deep(double overlap, double radius) { return overlap > 0.9 * radius; }

// Of the first sphere against the second.
struct PairKinematics {
  Vec3 way, velocity, spin, other_spin;
  double radius, other_radius;
  FrictionCoefficients coefficients;
};

SCREE_INLINE PairKinematics kinematics_of(const Parameters& params, const Sphere& a,
                                          const Sphere& b) {
  return {params.period.minimum_image(a.position - b.position),
          a.velocity - b.velocity,
          a.spin,
          b.spin,
          a.radius,
          b.radius,
          params.friction_coefficients(a, b)};
}

template <bool kRolls = true>
SCREE_INLINE ContactForce dry_contact_force(const PairKinematics& m, const SpringDashpot& spring,
                                            double dt, SpringHistory& history) {
  const double distance = norm(m.way), overlap = m.radius + m.other_radius - distance;
  const double arm = m.radius - overlap / 2, other_arm = m.other_radius - overlap / 2;
  const double reduced = kRolls ? m.radius * m.other_radius / (m.radius + m.other_radius) : 0;
  const Vec3 normal = m.way / distance;
  const SpringDashpotForces forces = spring_dashpot_forces<kRolls>(
      {normal, overlap, m.velocity + cross(normal, arm * m.spin + other_arm * m.other_spin),
       reduced * (m.spin - m.other_spin)},
      spring, m.coefficients, dt, history);
  return {normal,
          forces.push * normal + forces.friction,
          reduced * forces.rolling_resistance,
          cross(forces.friction, normal),
          overlap,
          arm,
          other_arm};
}

// Advances the bond, and returns the force with which its water pulls.
SCREE_INLINE double update_bridge(const Parameters& params, const Sphere& a, const Sphere& b,
                                  double overlap, PairState& state) {
  const double volume = params.is_wet ? params.bridge_volume(a, b) : 0;
  const bool is_bridged =
      volume > 0 &&
      (overlap > 0 || (state == PairState::kBridged && params.bridge.spans(-overlap, volume)));
  state = is_bridged ? PairState::kBridged : overlap > 0 ? PairState::kTouching : PairState::kNone;
  if (!is_bridged) return 0;
  return params.bridge.pull(-overlap, volume, 2 * a.radius * b.radius / (a.radius + b.radius));
}

}  // namespace scree::grains

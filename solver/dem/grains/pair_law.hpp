// The contact between two spheres: its kinematics, the dry force and the liquid bridge.
#pragma once

#include "scree/solver/dem/grains/parameters.hpp"

namespace scree::grains {

enum class PairState : int { kNone, kTouching, kBridged };

// The first sphere is the larger, or else has the lower id, so all ranks agree on the order.
struct Pair {
  int first, second;
  PairState state;
};

// It holds nothing of use while the pair's state is kNone.
struct ContactState {
  SpringHistory history;
  SpringDashpot spring;
};

// The action on the first sphere. The normal points from the contact towards its centre.
struct ContactForce {
  Vec3 normal, force, rolling_resistance;
  Vec3 leverage;  // the force's moment on either sphere, divided by its arm
  double overlap, arm, other_arm;

  SCREE_INLINE Vec3 torque() const { return arm * leverage + rolling_resistance; }
  SCREE_INLINE Vec3 other_torque() const { return other_arm * leverage - rolling_resistance; }
};

// Beyond this overlap, a sphere is about to pass through its neighbour or a wall.
SCREE_INLINE bool is_too_deep(double overlap, double radius) { return overlap > 0.9 * radius; }

// The offset and the velocity are those of the first sphere relative to the second.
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

// Forms or breaks the pair's liquid bridge, and returns the force with which it pulls, in N.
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

// What two spheres do to each other.
#pragma once

#include "scree/solver/dem/spheres/rules.hpp"

namespace scree::grains {

enum class Bond : int { kNone, kTouching, kBridged };

// The first is the larger, or else has the lower id. So all ranks agree on it.
struct Pair {
  int first, second;
  Bond bond;
};

// It is blank while the pair has no bond.
struct Contact {
  Stretch stretch;
  Spring spring;
};

// On the first sphere, whose centre lies along the normal from the point.
struct Effect {
  Vec3 normal, force, brake;
  Vec3 leverage;  // the force's moment on either sphere, over its arm
  double overlap, arm, other_arm;

  SCREE_INLINE Vec3 torque() const { return arm * leverage + brake; }
  SCREE_INLINE Vec3 other_torque() const { return other_arm * leverage - brake; }
};

// Each then has more than half of itself within the other, or is about to pass through a wall.
SCREE_INLINE bool is_too_deep(double overlap, double radius) { return overlap > 0.9 * radius; }

// Of the first sphere against the second.
struct Meeting {
  Vec3 way, velocity, spin, other_spin;
  double radius, other_radius;
  Roughness rough;
};

SCREE_INLINE Meeting meeting_of(const Rules& rules, const Ball& a, const Ball& b) {
  return {rules.period.shortest(a.position - b.position),
          a.velocity - b.velocity,
          a.spin,
          b.spin,
          a.radius,
          b.radius,
          rules.roughness(a, b)};
}

template <bool kRolls = true>
SCREE_INLINE Effect dry_effect(const Meeting& m, const Spring& spring, double step,
                               Stretch& stretch) {
  const double distance = norm(m.way), overlap = m.radius + m.other_radius - distance;
  const double arm = m.radius - overlap / 2, other_arm = m.other_radius - overlap / 2;
  const double reduced = kRolls ? m.radius * m.other_radius / (m.radius + m.other_radius) : 0;
  const Vec3 normal = m.way / distance;
  const SpringForces forces = spring_forces<kRolls>(
      {normal, overlap, m.velocity + cross(normal, arm * m.spin + other_arm * m.other_spin),
       reduced * (m.spin - m.other_spin)},
      spring, m.rough, step, stretch);
  return {normal,
          forces.push * normal + forces.friction,
          reduced * forces.brake,
          cross(forces.friction, normal),
          overlap,
          arm,
          other_arm};
}

// Advances the bond, and returns the force with which its water pulls.
SCREE_INLINE double pull_of(const Rules& rules, const Ball& a, const Ball& b, double overlap,
                            Bond& bond) {
  const double volume = rules.is_wet ? rules.bridge_volume(a, b) : 0;
  const bool is_bridged =
      volume > 0 &&
      (overlap > 0 || (bond == Bond::kBridged && rules.wetting.spans(-overlap, volume)));
  bond = is_bridged ? Bond::kBridged : overlap > 0 ? Bond::kTouching : Bond::kNone;
  if (!is_bridged) return 0;
  return rules.wetting.pull(-overlap, volume, 2 * a.radius * b.radius / (a.radius + b.radius));
}

}  // namespace scree::grains

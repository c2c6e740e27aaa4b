// Finds the impulses at a set of contacts, by projected Gauss-Seidel with a round Coulomb cone.
#pragma once

#include "scree/solver/rigid/contact.hpp"

namespace scree::rigid {

struct Impulses {
  Body* bodies;
  Contact* contacts;
  int count;

  SCREE_INLINE Vec3 relative_velocity(const Contact& c) const {
    const Vec3 first = bodies[c.first].velocity_at(c.first_arm);
    return c.second == kGround ? first : first - bodies[c.second].velocity_at(c.second_arm);
  }
  SCREE_INLINE double approach(const Contact& c) const {
    return -dot(relative_velocity(c), c.touch.normal);
  }

  SCREE_INLINE void set_impulse(Contact& c, Vec3 impulse) const {
    bodies[c.first].push(impulse - c.impulse, c.first_arm);
    if (c.second != kGround) bodies[c.second].push(c.impulse - impulse, c.second_arm);
    c.impulse = impulse;
  }

  // Call once the arms are set.
  SCREE_FUNCTION void weigh(Contact& c) const {
    Mat3 mobility = bodies[c.first].mobility(c.first_arm);
    if (c.second != kGround) mobility = mobility + bodies[c.second].mobility(c.second_arm);
    const Vec3 normal = c.touch.normal;
    c.normal_mass = 1 / dot(normal, mobility * normal);
    // One mass for all sliding directions, the lightest, so that friction opposes the slip exactly.
    const Vec3 s = unit(cross(normal, fabs(normal.x) < 0.7 ? Vec3{1, 0, 0} : Vec3{0, 1, 0})),
               t = cross(normal, s);
    const double ss = dot(s, mobility * s), tt = dot(t, mobility * t), st = dot(s, mobility * t);
    c.sliding_mass = 1 / (0.5 * (ss + tt) + sqrt(0.25 * square(ss - tt) + st * st));
  }

  SCREE_FUNCTION void solve() const {
    constexpr double kSettled = 1e-9;  // m/s
    const int most_sweeps = clamp(8000 / max(count, 1), 30, 400);
    for (int sweep = 0; sweep < most_sweeps; ++sweep) {
      double change = 0;
      for (int c = 0; c < count; ++c) change = max(change, relax(contacts[c]));
      if (change < square(kSettled)) return;
    }
  }

  // Newton's rule with friction can create energy in an off-centre impact. So this stops the
  // approach first, then rebounds with a share of that impulse, and never returns more energy than
  // stopping took. An approach under `least_speed` has no rebound.
  SCREE_FUNCTION void collide(double least_speed) const {
    for (int c = 0; c < count; ++c) {
      if (approach(contacts[c]) < least_speed) contacts[c].restitution = 0;
    }
    const double absorbed = -solve_within(0);
    bool rebounds = false;
    for (int i = 0; i < count; ++i) {
      Contact& c = contacts[i];
      c.least_push = c.restitution * dot(c.impulse, c.touch.normal);
      c.impulse = {};
      rebounds = rebounds || c.least_push > 0;
    }
    if (rebounds) solve_within(absorbed);
  }

  // Shifts the bodies out of each other. Their velocities stay, so nothing is thrown.
  SCREE_FUNCTION void separate() const {
    constexpr int kSweeps = 8;
    bool moved = true;
    for (int sweep = 0; sweep < kSweeps && moved; ++sweep) {
      moved = false;
      for (int i = 0; i < count; ++i) {
        const Contact& c = contacts[i];
        Body& first = bodies[c.first];
        Body* second = c.second == kGround ? nullptr : &bodies[c.second];
        const Vec3 shift = second ? first.shift - second->shift : first.shift;
        const double excess = -c.skin - c.touch.gap - dot(shift, c.touch.normal);
        if (excess <= 0.1 * c.skin) continue;
        const double share =
            second ? first.inverse_mass / (first.inverse_mass + second->inverse_mass) : 1;
        first.shift += share * excess * c.touch.normal;
        if (second) second->shift -= (1 - share) * excess * c.touch.normal;
        moved = true;
      }
    }
  }

 private:
  // Returns the square of the change in the contact's velocity.
  SCREE_INLINE double relax(Contact& c) const {
    const Vec3 normal = c.touch.normal, before = c.impulse;
    const double pushed = dot(c.impulse, normal);
    const double push =
        max(pushed - c.normal_mass * dot(relative_velocity(c) + c.offset, normal), c.least_push);
    set_impulse(c, c.impulse + (push - pushed) * normal);

    Vec3 drag = across(c.impulse - c.sliding_mass * (relative_velocity(c) + c.offset), normal);
    const double limit = c.friction * push;
    if (norm_squared(drag) > square(limit)) drag = limit * unit(drag);
    set_impulse(c, push * normal + drag);
    return norm_squared(c.impulse - before) / square(c.sliding_mass);
  }

  // Solves from zero impulses, then scales them down if they would add more kinetic energy than
  // `allowed`. Returns the energy added.
  SCREE_FUNCTION double solve_within(double allowed) const {
    for (int c = 0; c < count; ++c) contacts[c].velocity_before = relative_velocity(contacts[c]);
    solve();
    // With the impulses scaled by s, the energy added is linear s + quadratic s^2.
    double linear = 0, quadratic = 0;
    for (int i = 0; i < count; ++i) {
      const Contact& c = contacts[i];
      linear += dot(c.impulse, c.velocity_before);
      quadratic += 0.5 * dot(c.impulse, relative_velocity(c) - c.velocity_before);
    }
    if (linear + quadratic <= allowed || quadratic <= 0) return linear + quadratic;
    const double scale =
        (sqrt(max(linear * linear + 4 * quadratic * allowed, 0.0)) - linear) / (2 * quadratic);
    for (int c = 0; c < count; ++c) set_impulse(contacts[c], scale * contacts[c].impulse);
    return allowed;
  }
};

}  // namespace scree::rigid

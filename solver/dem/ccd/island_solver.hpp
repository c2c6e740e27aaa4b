// Finds the impulses at a set of contacts, by projected Gauss-Seidel with a round Coulomb cone.
//
// Alone, that takes about as many sweeps as a heavy block outweighs a light one under it. Leaps
// along conjugate directions (Silcowitz-Hansen, Niebe and Erleben 2010) cut that to the square
// root.
#pragma once

#include "scree/solver/dem/ccd/direct_solver.hpp"

namespace scree::dem {

struct IslandSolver {
  Body* bodies;
  Contact* contacts;
  int count;
  bool is_lone;  // all contacts are of one body with what is fixed

  SCREE_INLINE Vec3 relative_velocity(const Contact& c) const {
    const Vec3 first = bodies[c.first].velocity_at(c.arm_a);
    return c.second == kGround ? first : first - bodies[c.second].velocity_at(c.arm_b);
  }
  SCREE_INLINE double approach(const Contact& c) const {
    return -dot(relative_velocity(c), c.touch.normal);
  }

  SCREE_INLINE void set_impulse(Contact& c, Vec3 impulse) const {
    bodies[c.first].push(impulse - c.impulse, c.arm_a);
    if (c.second != kGround) bodies[c.second].push(c.impulse - impulse, c.arm_b);
    c.impulse = impulse;
  }

  // Only the ground resists rolling.
  SCREE_INLINE void set_moment(Contact& c, Vec3 moment) const {
    bodies[c.first].twist(moment - c.moment);
    c.moment = moment;
  }

  // Call before any impulse is set.
  SCREE_FUNCTION void note_velocities() const {
    for (int c = 0; c < count; ++c) {
      contacts[c].velocity_before = relative_velocity(contacts[c]);
      contacts[c].spin_before = bodies[contacts[c].first].spin;
    }
  }

  // Finds the lasting forces, from a guess. Exact ones do no work. If the sweeps run out with too
  // much of the guess left, the impulses are scaled down until they do none either.
  template <class Guess>
  SCREE_INLINE void bear(const Guess& guess) const {
    if (solve_directly()) return;
    note_velocities();
    for (int i = 0; i < count; ++i) set_impulse(contacts[i], guess(contacts[i]));
    solve();
    const auto [linear, quadratic] = energy_added();
    if (quadratic > 0 && linear + 2 * quadratic > 0) scale(max(-linear / (2 * quadratic), 0.0));
  }

  // Newton's rule with friction can create energy in an off-centre impact. So this stops the
  // approach first, then rebounds with a share of that impulse, and never returns more energy than
  // stopping took. An approach under `least_speed` has no rebound.
  //
  // If stopping would take more energy than `bearable`, it takes just that, and returns false.
  SCREE_FUNCTION bool collide(double least_speed, double bearable) const {
    for (int c = 0; c < count; ++c) {
      if (approach(contacts[c]) < least_speed) contacts[c].restitution = 0;
    }
    const double absorbed = -solve_within(0);
    if (absorbed > bearable) {
      const auto [linear, quadratic] = energy_added();
      scale(2 * bearable / (sqrt(max(square(linear) - 4 * quadratic * bearable, 0.0)) - linear));
      return false;
    }
    bool rebounds = false;
    for (int i = 0; i < count; ++i) {
      Contact& c = contacts[i];
      c.min_normal_impulse = c.restitution * dot(c.impulse, c.touch.normal);
      c.impulse = c.moment = {};
      rebounds = rebounds || c.min_normal_impulse > 0;
    }
    if (rebounds) solve_within(absorbed);
    return true;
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
  SCREE_FUNCTION void weigh(Contact& c) const {
    Mat3 mobility = bodies[c.first].mobility(c.arm_a);
    if (c.second != kGround) mobility = mobility + bodies[c.second].mobility(c.arm_b);
    const Vec3 normal = c.touch.normal;
    c.normal_mass = 1 / dot(normal, mobility * normal);
    c.tangent_mass = tangent_mass(mobility, normal);
    if (c.lever > 0) c.turning_mass = 1 / bodies[c.first].max_inverse_inertia;
  }

  SCREE_INLINE bool solve_directly() const {
    return is_lone && count <= DirectSolver::kMostContacts &&
           DirectSolver(bodies[contacts[0].first], contacts, count).solve();
  }

  SCREE_FUNCTION int most_sweeps() const {
    constexpr double kMostForWeight = 4000;
    double ratio = 1;
    for (int c = 0; c < count; ++c) {
      if (contacts[c].second == kGround) continue;
      const double first = bodies[contacts[c].first].inverse_mass,
                   second = bodies[contacts[c].second].inverse_mass;
      ratio = max(ratio, max(first / second, second / first));
    }
    return max(clamp(8000 / max(count, 1), 30, 400),
               static_cast<int>(min(10 * sqrt(ratio), double{kMostForWeight})));
  }

  // Ends with a sweep, which leaves every impulse in its cone.
  SCREE_OUTLINED void solve() const {
    for (int i = 0; i < count; ++i) weigh(contacts[i]);
    // Two points of one block that nearly stick take hundreds of sweeps over the last digits.
    // While it moves, the tolerance eases with each sweep, up to a share of its speed.
    constexpr double kEasing = 1.4, kLoosest = 1e-5;
    double last_progress = 0, tolerance = kSettled;
    for (int left = most_sweeps(); left > 0; --left) {
      double change = 0, progress = 0;
      for (int i = 0; i < count; ++i) {
        Contact& c = contacts[i];
        relax(c);
        change = max(change, norm_squared(c.gain) / square(c.tangent_mass));
        progress += norm_squared(c.gain) / c.normal_mass;
        if (c.lever == 0) continue;
        const double turning = norm_squared(c.moment_gain) / c.turning_mass;
        change = max(change, turning / c.tangent_mass);
        progress += turning;
      }
      if (change < square(tolerance) || left == 1) return;
      if (is_lone)
        tolerance = kSettled +
                    min(kEasing * tolerance, kLoosest * norm(bodies[contacts[0].first].velocity));
      leap(progress < last_progress ? progress / last_progress : 0);
      last_progress = progress;
    }
  }

  SCREE_INLINE void leap(double share) const {
    for (int i = 0; i < count; ++i) {
      Contact& c = contacts[i];
      set_impulse(c, c.impulse + share * c.heading);
      c.heading = share * c.heading + c.gain;
      if (c.lever == 0) continue;
      set_moment(c, c.moment + share * c.moment_heading);
      c.moment_heading = share * c.moment_heading + c.moment_gain;
    }
  }

  SCREE_INLINE void relax(Contact& c) const {
    const Vec3 normal = c.touch.normal, before = c.impulse;
    const double pushed = dot(c.impulse, normal);
    const double push = max(pushed - c.normal_mass * dot(relative_velocity(c) + c.offset, normal),
                            c.min_normal_impulse);
    set_impulse(c, c.impulse + (push - pushed) * normal);

    Vec3 drag = across(c.impulse - c.tangent_mass * (relative_velocity(c) + c.offset), normal);
    const double limit = c.friction * push;
    if (norm_squared(drag) > square(limit)) drag = limit * unit(drag);
    set_impulse(c, push * normal + drag);
    c.gain = c.impulse - before;
    if (c.lever == 0) return;

    Vec3 moment = c.moment - c.turning_mass * bodies[c.first].spin;
    if (norm_squared(moment) > square(c.lever * push)) moment = c.lever * push * unit(moment);
    c.moment_gain = moment - c.moment;
    set_moment(c, moment);
  }

  // With the impulses scaled by s, the kinetic energy that they add is linear s + quadratic s^2.
  struct Energy {
    double linear = 0, quadratic = 0;
  };
  SCREE_FUNCTION Energy energy_added() const {
    Energy energy;
    for (int i = 0; i < count; ++i) {
      const Contact& c = contacts[i];
      energy.linear += dot(c.impulse, c.velocity_before + c.offset);
      energy.quadratic += 0.5 * dot(c.impulse, relative_velocity(c) - c.velocity_before);
      if (c.lever == 0) continue;
      energy.linear += dot(c.moment, c.spin_before);
      energy.quadratic += 0.5 * dot(c.moment, bodies[c.first].spin - c.spin_before);
    }
    return energy;
  }
  SCREE_INLINE void scale(double factor) const {
    for (int c = 0; c < count; ++c) {
      set_impulse(contacts[c], factor * contacts[c].impulse);
      set_moment(contacts[c], factor * contacts[c].moment);
    }
  }

  // Solves from zero impulses, then scales them down if they would add more kinetic energy than
  // `allowed`. Returns the energy added.
  SCREE_FUNCTION double solve_within(double allowed) const {
    note_velocities();
    if (!solve_directly()) solve();
    const auto [linear, quadratic] = energy_added();
    if (linear + quadratic <= allowed || quadratic <= 0) return linear + quadratic;
    scale((sqrt(max(linear * linear + 4 * quadratic * allowed, 0.0)) - linear) / (2 * quadratic));
    return allowed;
  }
};

}  // namespace scree::dem

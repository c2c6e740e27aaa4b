// The contact solver of an island: projected Gauss-Seidel in one thread, until it converges.
//
// Plain Gauss-Seidel needs about as many iterations as a heavy block outweighs a light one under
// it. The nonsmooth nonlinear conjugate gradient method (Silcowitz-Hansen, Niebe and Erleben 2010)
// cuts that to the square root.
#pragma once

#include "scree/solver/dem/bodies/body_store.hpp"
#include "scree/solver/dem/ccd/direct_solver.hpp"
#include "scree/solver/dem/constraints/impact_law.hpp"

namespace scree::dem {

struct IslandSolver {
  IslandBody* bodies;
  Contact* contacts;
  int count;
  bool is_lone;  // The island has one block, so all contacts are with the ground.
  bool is_cold;  // No forces are kept from the last step, so it may need far more iterations.
  const Bodies& members;

  SCREE_INLINE Twist relative_motion(const Contact& c) const {
    const IslandBody& a = bodies[c.a];
    if (c.b == kGround) return {a.at(c.arm_a), a.spin};
    return {c.relative_velocity(a, bodies[c.b]), a.spin - bodies[c.b].spin};
  }
  SCREE_INLINE double approach(const Contact& c) const {
    return -dot(relative_motion(c).velocity, c.normal);
  }

  // Finds the impulses of persistent contact, from a warm start. Exact ones do no work. If the
  // iterations run out first, the impulses are scaled down until they do none either.
  template <class WarmStart>
  SCREE_INLINE void solve_persistent(const WarmStart& warm_start) const {
    if (solve_directly()) return;
    record_motion();
    for (int i = 0; i < count; ++i) add(contacts[i], {warm_start(contacts[i]), {}});
    iterate();
    const auto [linear, quadratic] = energy_change();
    if (quadratic > 0 && linear + 2 * quadratic > 0) scale(max(-linear / (2 * quadratic), 0.0));
  }

  struct ImpactResult {
    bool is_stopped;
    double absorbed;  // J
  };
  // Applies the impact law. A contact that approaches slower than `min_bounce` does not rebound. If
  // compression would absorb more than `capacity`, it ends there, and the approach is not stopped.
  SCREE_FUNCTION ImpactResult solve_impact(double min_bounce, double capacity) const {
    for (int i = 0; i < count; ++i) {
      if (approach(contacts[i]) < min_bounce) contacts[i].restitution = 0;
    }
    const double absorbed = -solve_bounded(0);
    if (absorbed > capacity) {
      scale(energy_change().scale_to_absorb(capacity));
      note_reactions();
      return {false, capacity};
    }
    note_reactions();
    bool rebounds = false;
    for (int i = 0; i < count; ++i) {
      rebounds = begin_restitution(contacts[i]) || rebounds;
      contacts[i].rolling.impulse = {};
    }
    if (!rebounds) return {true, absorbed};
    const double returned = solve_bounded(absorbed);
    note_reactions();
    return {true, absorbed - returned};
  }

  // Adds the impulses from static surfaces to the blocks' reactions, if probes need those.
  SCREE_INLINE void note_reactions() const {
    if (members.reactions) add_reactions();
  }

  // Position correction shifts the bodies out of each other. It leaves their velocities alone.
  SCREE_FUNCTION void correct_positions() const {
    constexpr int kIterations = 8;
    bool moved = true;
    for (int iteration = 0; iteration < kIterations && moved; ++iteration) {
      moved = false;
      for (int i = 0; i < count; ++i) {
        const Contact& c = contacts[i];
        IslandBody& a = bodies[c.a];
        IslandBody* b = c.b == kGround ? nullptr : &bodies[c.b];
        const double excess = -c.skin - c.gap - dot(b ? a.shift - b->shift : a.shift, c.normal);
        if (excess <= 0.1 * c.skin) continue;
        const double share = b ? a.inverse_mass / (a.inverse_mass + b->inverse_mass) : 1;
        a.shift += share * excess * c.normal;
        if (b) b->shift -= (1 - share) * excess * c.normal;
        moved = true;
      }
    }
  }

 private:
  SCREE_OUTLINED void add_reactions() const {
    for (const Contact* c = contacts; c < contacts + count; ++c) {
      if (c->b != kGround && bodies[c->b].moves()) continue;
      const Vec3 sunk = c->ground ? members.blocks[c->a].scar_offset : Vec3{};
      members.reactions[c->a].add(
          c->b == kGround ? c->surface : int{kFixedBlock}, c->point - c->gap * c->normal + sunk,
          {c->impulse, c->rolling.impulse}, bodies[c->a].pose.position + c->arm_a);
    }
  }

  SCREE_INLINE void apply(const Contact& c, Vec3 impulse) const {
    bodies[c.a].apply(impulse, c.arm_a);
    if (c.b != kGround) bodies[c.b].apply(-impulse, c.arm_b);
  }
  SCREE_INLINE void apply_moment(const Contact& c, Vec3 impulse) const {
    bodies[c.a].apply_moment(impulse);
    if (c.b != kGround) bodies[c.b].apply_moment(-impulse);
  }
  // Adds to the contact's impulses, and applies the addition.
  SCREE_INLINE void add(Contact& c, const Wrench& more) const {
    c.impulse += more.force;
    apply(c, more.force);
    if (c.rolling.arm == 0) return;
    c.rolling.impulse += more.torque;
    apply_moment(c, more.torque);
  }
  SCREE_FUNCTION void scale(double factor) const {
    for (Contact* c = contacts; c < contacts + count; ++c)
      add(*c, {(factor - 1) * c->impulse, (factor - 1) * c->rolling.impulse});
  }

  SCREE_FUNCTION void record_motion() const {
    for (int i = 0; i < count; ++i) contacts[i].before = relative_motion(contacts[i]);
  }
  // The change since record_motion().
  SCREE_FUNCTION EnergyChange energy_change() const {
    EnergyChange energy;
    for (int i = 0; i < count; ++i) {
      const Contact& c = contacts[i];
      const Twist after = relative_motion(c);
      energy.add(c.impulse, c.before.velocity + c.bias, after.velocity + c.bias);
      if (c.rolling.arm > 0) energy.add(c.rolling.impulse, c.before.spin, after.spin);
    }
    return energy;
  }

  // Solves from zero impulses, and adds no more energy than is `allowed`. Returns what it adds.
  SCREE_FUNCTION double solve_bounded(double allowed) const {
    record_motion();
    if (!solve_directly()) iterate();
    const EnergyChange energy = energy_change();
    const double factor = energy.scale_to_add(allowed);
    if (factor == 1) return energy.total();
    scale(factor);
    return allowed;
  }

  SCREE_INLINE bool solve_directly() const {
    return is_lone && count <= DirectSolver::kMaxContacts &&
           DirectSolver(bodies[contacts[0].a], contacts, count).solve();
  }

  // Computes the effective masses, and returns the limit on the iterations.
  SCREE_FUNCTION int prepare() const {
    constexpr double kMaxIterations = 4000;
    const SolverBody ground{};
    double mass_ratio = 1;
    for (int i = 0; i < count; ++i) {
      Contact& c = contacts[i];
      const SolverBody &a = bodies[c.a], &b = c.b == kGround ? ground : bodies[c.b];
      c.prepare(b.moves() ? a.mobility(c.arm_a) + b.mobility(c.arm_b) : a.mobility(c.arm_a));
      if (c.rolling.arm > 0) c.rolling.prepare(a.inverse_inertia + b.inverse_inertia);
      if (!a.moves() || !b.moves()) continue;
      mass_ratio =
          max(mass_ratio, max(a.inverse_mass / b.inverse_mass, b.inverse_mass / a.inverse_mass));
    }
    return max(
        clamp(8000 / max(count, 1), 30, 400),
        static_cast<int>(min((is_cold ? 60 : 10) * sqrt(mass_ratio), double{kMaxIterations})));
  }

  // It ends with a Gauss-Seidel iteration, which leaves every impulse in its cone.
  SCREE_OUTLINED void iterate() const {
    // Two points of one block that nearly stick need hundreds of iterations for the last digits. So
    // while it moves, the tolerance grows with each iteration, up to a share of its speed.
    constexpr double kGrowth = 1.4, kLoosest = 1e-5;
    double last_residual = 0, tolerance = kVelocityTolerance;
    for (int left = prepare(); left > 0; --left) {
      double largest = 0, residual = 0;  // the largest change of velocity squared, and an energy
      for (int i = 0; i < count; ++i) {
        Contact& c = contacts[i];
        c.change.force = c.solve(relative_motion(c).velocity + c.bias);
        apply(c, c.change.force);
        largest = max(largest, norm_squared(c.change.force) / square(c.tangent_mass));
        residual += norm_squared(c.change.force) / c.normal_mass;
        if (c.rolling.arm == 0) continue;
        c.change.torque = c.rolling.solve(relative_motion(c).spin, c.normal_impulse());
        apply_moment(c, c.change.torque);
        const double turning = norm_squared(c.change.torque) / c.rolling.inertia;
        largest = max(largest, turning / c.tangent_mass);
        residual += turning;
      }
      if (largest < square(tolerance) || left == 1) return;
      if (is_lone)
        tolerance = kVelocityTolerance +
                    min(kGrowth * tolerance, kLoosest * norm(bodies[contacts[0].a].velocity));
      // This is the Fletcher-Reeves factor. The directions restart when the residual grows.
      const double beta = residual < last_residual ? residual / last_residual : 0;
      for (int i = 0; i < count; ++i) {
        Contact& c = contacts[i];
        const Wrench more{beta * c.direction.force, beta * c.direction.torque};
        add(c, more);
        c.direction = {more.force + c.change.force, more.torque + c.change.torque};
      }
      last_residual = residual;
    }
  }
};

}  // namespace scree::dem

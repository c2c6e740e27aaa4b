#include "scree/solver/dem/crowd/contact_solver.hpp"

#include "scree/solver/dem/collision/soft_ground.hpp"

namespace scree::dem::crowd {
namespace {

constexpr double kTolerance = 2e-5;  // m/s

template <class Visit>
void for_colours(const Space& space, const char* label, const Constraints& constraints,
                 const Visit& visit) {
  for (int colour = 0; colour <= Colouring::kGroundColour; ++colour) {
    const int first = constraints.start(colour), count = constraints.start(colour + 1) - first;
    const int each = colour == Colouring::kOverflow ? max(count, 1) : 1;
    parallel_for(
        space, label, count / each, KOKKOS_LAMBDA(int i) {
          for (int m = first + i * each; m < first + (i + 1) * each; ++m) visit(m);
        });
  }
}

// The two blocks of a manifold, with their velocities in registers. One that does not move is
// shared with other threads, and is never written.
class BodyPair {
 public:
  SCREE_INLINE BodyPair(const CrowdView& view, const ManifoldConstraint& c)
      : view_(view),
        c_(c),
        body_a_(view.solver_bodies[c.a]),
        body_b_(view.solver_bodies[c.b]),
        a_(body_a_),
        b_(body_b_) {}

  SCREE_INLINE void apply(Vec3 impulse, Vec3 arm_a, Vec3 arm_b) {
    a_.velocity += body_a_.inverse_mass * impulse;
    a_.spin += body_a_.inverse_inertia * cross(arm_a, impulse);
    if (!c_.moves_b) return;
    b_.velocity -= body_b_.inverse_mass * impulse;
    b_.spin -= body_b_.inverse_inertia * cross(arm_b, impulse);
  }
  SCREE_INLINE void apply_moment(Vec3 impulse) {
    a_.spin += body_a_.inverse_inertia * impulse;
    b_.spin -= body_b_.inverse_inertia * impulse;
  }

  // Updates each constraint once, and returns the square of the largest change of velocity.
  SCREE_INLINE double solve(const ConstraintView& all, int m, double per_dt) {
    double change = 0, normal_impulse = 0;
    for (int r = 0; r < c_.row_count; ++r) {
      SpeculativeContact row = all.row(c_, r);
      const Vec3 more =
          row.solve(row.relative_velocity(a_, b_) + per_dt * max(row.gap, 0.0) * row.normal);
      if (norm_squared(more) == 0) continue;
      all.rows[c_.first_row + r].impulse = row.impulse;
      apply(more, row.arm_a, row.arm_b);
      change = max(change, norm_squared(more) / square(row.normal_mass));
    }
    if (c_.has_rolling) {
      for (int r = 0; r < c_.row_count; ++r) normal_impulse += all.row(c_, r).normal_impulse();
      const Vec3 more = all.rolling[m].solve(a_.spin - b_.spin, max(normal_impulse, 0.0));
      apply_moment(more);
      change =
          max(change, norm_squared(more) / (all.rolling[m].inertia * all.row(c_, 0).tangent_mass));
    }
    return c_.bond < 0 ? change : max(change, solve(all.bonds[c_.bond]));
  }

  SCREE_INLINE void store() const {
    if (c_.moves_a) body_a_.twist() = a_;
    if (c_.moves_b) body_b_.twist() = b_;
  }
  SCREE_INLINE void mark_changed(int iteration) const {
    if (c_.moves_a) view_.changed[c_.a] = iteration;
    if (c_.moves_b) view_.changed[c_.b] = iteration;
  }

 private:
  SCREE_INLINE double solve(BondConstraint& bond) {
    const Vec3 moment =
        clamp_length(bond.moment - bond.inertia * (a_.spin - b_.spin), bond.max_moment);
    const Vec3 turning = moment - bond.moment;
    apply_moment(turning);
    const Vec3 velocity = a_.at(bond.arm_a) - b_.at(bond.arm_b);
    const Vec3 impulse = clamp_length(bond.impulse - bond.mass * velocity, bond.max_impulse);
    const Vec3 more = impulse - bond.impulse;
    apply(more, bond.arm_a, bond.arm_b);
    bond.moment = moment, bond.impulse = impulse;
    const double mass = trace(bond.mass) / 3;
    return (norm_squared(more) / mass + 3 * norm_squared(turning) / trace(bond.inertia)) / mass;
  }

  const CrowdView& view_;
  const ManifoldConstraint c_;
  CrowdBody &body_a_, &body_b_;
  Twist a_, b_;
};

SCREE_INLINE bool is_due(const CrowdView& view, const ManifoldConstraint& c, int iteration) {
  return max(view.changed[c.a], view.changed[c.b]) >= iteration - 1;
}

// A large crowd does not fit in the cache, and a manifold's blocks lie anywhere in it.
SCREE_INLINE void fetch(const CrowdView& view, const ConstraintView& all,
                        const ManifoldConstraint& c) {
  prefetch_all(view.solver_bodies + c.a);
  prefetch_all(view.solver_bodies + c.b);
  prefetch_all(all.rows + c.first_row);
}

}  // namespace

void warm_start(const Space& space, const CrowdView& view, const Constraints& constraints) {
  const ConstraintView all = constraints.view();
  for_colours(
      space, "scree::dem::crowd::warm_start", constraints, KOKKOS_LAMBDA(int m) {
        const ManifoldConstraint& c = all.manifolds[m];
        if (all.prefetches) fetch(view, all, all.ahead_of(m));
        BodyPair pair(view, c);
        for (int r = 0; r < c.row_count; ++r) {
          const SpeculativeContact row = all.row(c, r);
          pair.apply(row.impulse, row.arm_a, row.arm_b);
        }
        if (c.has_rolling) pair.apply_moment(all.rolling[m].impulse);
        if (c.bond >= 0) {
          const BondConstraint& bond = all.bonds[c.bond];
          pair.apply(bond.impulse, bond.arm_a, bond.arm_b);
          pair.apply_moment(bond.moment);
        }
        pair.store();
        pair.mark_changed(0);
      });
}

void solve_velocities(const Space& space, const CrowdView& view, const Constraints& constraints,
                      const Iteration& iteration) {
  const ConstraintView all = constraints.view();
  const double per_dt = 1 / view.dt;
  for_colours(
      space, "scree::dem::crowd::solve_velocities", constraints, KOKKOS_LAMBDA(int m) {
        const ManifoldConstraint& c = all.manifolds[m];
        if (all.prefetches && is_due(view, all.ahead_of(m), iteration.number))
          fetch(view, all, all.ahead_of(m));
        if (!is_due(view, c, iteration.number)) return;
        BodyPair pair(view, c);
        const int repeats = c.is_isolated ? iteration.isolated_repeats : 1;
        int unconverged = 0;
        while (pair.solve(all, m, per_dt) > square(kTolerance) && ++unconverged < repeats) {
        }
        pair.store();
        if (unconverged == 0) return;
        pair.mark_changed(iteration.number);
        raise_to(*iteration.last_unconverged, iteration.number);
      });
}

// The smaller block gives way more, but not in the ratio of the masses. Otherwise a pebble could
// never lift a boulder off itself.
void correct_positions(const Space& space, const CrowdView& view, const Constraints& constraints) {
  constexpr double kRelaxation = 0.5;
  const ConstraintView all = constraints.view();
  for_colours(
      space, "scree::dem::crowd::correct_positions", constraints, KOKKOS_LAMBDA(int m) {
        const ManifoldConstraint& c = all.manifolds[m];
        if (all.prefetches) fetch(view, all, all.ahead_of(m));
        CrowdBody &a = view.solver_bodies[c.a], &b = view.solver_bodies[c.b];
        const double slop = kSlop / max(a.inverse_radius, b.inverse_radius);
        const auto undo = [&](Vec3 error) {
          const Vec3 shift = kRelaxation / (a.inverse_radius + b.inverse_radius) * error;
          if (c.moves_a) a.shift += a.inverse_radius * shift;
          if (c.moves_b) b.shift -= b.inverse_radius * shift;
        };
        if (c.bond >= 0 && c.b != kGround) undo(b.shift - a.shift - all.bonds[c.bond].error);
        for (int r = 0; r < c.row_count; ++r) {
          const SpeculativeContact row = all.row(c, r);
          const Vec3 way = view.dt * row.relative_velocity(a, b) + a.shift - b.shift;
          const double excess = -slop - row.gap - dot(way, row.normal);
          if (excess > 0) undo(excess * row.normal);
        }
      });
}

void forget_reactions(const Space& space, const CrowdView& view, const Array<int>& list) {
  if (!view.bodies.reactions) return;
  for_blocks(
      space, "scree::dem::crowd::forget_reactions", list, KOKKOS_LAMBDA(int i) {
        if (view.solver_bodies[i].moves()) view.bodies.reactions[i].begin_step(view.dt);
      });
}

// The free block keeps the manifold of a pair with a fixed one, so only a can have a reaction.
void note_reactions(const Space& space, const CrowdView& view, const Constraints& constraints,
                    const WorldView& world, double share) {
  if (!view.bodies.reactions) return;
  const ConstraintView all = constraints.view();
  for_colours(
      space, "scree::dem::crowd::note_reactions", constraints, KOKKOS_LAMBDA(int m) {
        const ManifoldConstraint& c = all.manifolds[m];
        if (!c.moves_a || (c.b != kGround && view.spheres[c.b].size < kInfinity)) return;
        const BodyRef body = view.bodies[c.a];
        const Vec3 centre = view.frames[c.a].pose.position;
        for (int r = 0; r < c.row_count; ++r) {
          const ManifoldPoint& point = view.manifolds.point(view.manifolds.pool[c.manifold], r);
          const SpeculativeContact row = all.row(c, r);
          const Vec3 sunk = point.surface >= 0 ? body.block.scar_offset : Vec3{};
          const Vec3 rolling = c.has_rolling ? all.rolling[m].impulse / c.row_count : Vec3{};
          body.reactions->add(c.b == kGround ? point.surface : int{kFixedBlock},
                              c.b == kGround
                                  ? view.states[c.a].ground_origin + point.anchor_b + sunk
                                  : view.frames[c.b].pose.to_world(point.anchor_b),
                              {share * row.impulse, share * rolling}, centre + row.arm_a);
        }
        if (c.bond < 0) return;
        // A bond's impulse is not cleared between the phases of an impact.
        BondConstraint& bond = all.bonds[c.bond];
        const Wrench held{share * (bond.impulse - bond.noted.force),
                          share * (bond.moment - bond.noted.torque)};
        bond.noted = {bond.impulse, bond.moment};
        if (c.b == kGround)
          note_ground_impulse(body, world, held);
        else
          body.reactions->add(kFixedBlock, centre + bond.arm_a, held, centre + bond.arm_a);
      });
}

}  // namespace scree::dem::crowd

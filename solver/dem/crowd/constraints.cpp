#include "scree/solver/dem/crowd/constraints.hpp"

#include "scree/solver/dem/constraints/coefficients.hpp"

namespace scree::dem::crowd {
namespace {

SCREE_INLINE const Ground* ground_of(const ManifoldPoint& point, const CrowdState& state,
                                     const WorldView& world) {
  if (point.surface < 0) return nullptr;
  return &world.terrain.ground_at(point.surface, state.ground_origin + point.anchor_b);
}

class ConstraintBuilder {
 public:
  SCREE_INLINE ConstraintBuilder(const CrowdView& view, const ManifoldConstraint& constraint,
                                 const WorldView& world)
      : view_(view),
        c_(constraint),
        world_(world),
        a_(view.frames[constraint.a]),
        b_(view.frames[constraint.b]),
        body_a_(view.solver_bodies[constraint.a]),
        body_b_(view.solver_bodies[constraint.b]) {}

  // Returns the arm of the rolling resistance.
  SCREE_INLINE double prepare(SpeculativeContact& row, const ManifoldPoint& point) const {
    const Vec3 on_a = a_.pose.to_world(point.anchor_a);
    const Vec3 on_b = c_.b == kGround ? view_.states[c_.a].ground_origin + point.anchor_b
                                      : b_.pose.to_world(point.anchor_b);
    row.normal = b_.pose.rotation * point.normal;
    row.gap = dot(on_a - on_b, row.normal);
    if (world_.planar) {
      // A contact across the plane gets a gap that never closes.
      const bool is_across = fabs(row.normal.y) > 0.99;
      row.normal = is_across ? Vec3{0, 0, 1} : unit(in_plane(row.normal));
      if (is_across) row.gap = 1e6;
    }
    // A sphere is pushed through its centre, however far its anchor has rolled.
    const Vec3 place =
        a_.hull->is_sphere() ? a_.pose.position - a_.hull->rounding * row.normal : on_a;
    row.arm_a = in_plane(place - a_.pose.position);
    row.arm_b = in_plane(place - b_.pose.position);
    row.impulse = view_.dt * point.force;
    row.prepare(mobility(row.arm_a, row.arm_b));

    const Block& block = view_.bodies.blocks[c_.a];
    const ContactCoefficients coefficients =
        c_.b == kGround
            ? coefficients_on(block, point.surface, ground_of(point, view_.states[c_.a], world_),
                              body_a_.at(row.arm_a), row.normal)
            : coefficients_between(block, view_.bodies.blocks[c_.b]);
    row.friction = coefficients.friction;
    row.restitution = coefficients.restitution;
    return coefficients.rolling > 0 ? coefficients.rolling * norm(row.arm_a) : 0;
  }

  SCREE_INLINE void prepare(BondConstraint& row, const Bond& bond) const {
    const Vec3 point = a_.pose.to_world(bond.anchor_a);
    row.arm_a = in_plane(point - a_.pose.position);
    row.arm_b = in_plane(point - b_.pose.position);
    row.impulse = view_.dt * bond.force, row.max_impulse = view_.dt * bond.strength.force;
    row.moment = view_.dt * bond.torque, row.max_moment = view_.dt * bond.strength.torque;
    row.noted = {};
    row.mass = upper(inverse(mobility(row.arm_a, row.arm_b)));
    row.inertia = upper(inverse(full(inverse_inertia())));
    const Vec3 apart = point - b_.pose.to_world(bond.anchor_b);
    row.error = c_.b == kGround ? Vec3{} : max(norm(apart) - bond.yielded, 0.0) * unit(apart);
  }

  SCREE_INLINE Vec3 offset() const { return in_plane(a_.pose.position - b_.pose.position); }
  SCREE_INLINE Sym3 inverse_inertia() const {
    return body_a_.inverse_inertia + body_b_.inverse_inertia;
  }

 private:
  SCREE_INLINE Vec3 in_plane(Vec3 v) const { return world_.planar ? Vec3{v.x, 0, v.z} : v; }
  SCREE_INLINE Mat3 mobility(Vec3 arm_a, Vec3 arm_b) const {
    const Mat3 of_a = body_a_.mobility(arm_a);
    return body_b_.moves() ? of_a + body_b_.mobility(arm_b) : of_a;
  }

  const CrowdView& view_;
  const ManifoldConstraint& c_;
  const WorldView& world_;
  const BodyFrame &a_, &b_;
  const CrowdBody &body_a_, &body_b_;
};

// A bond at its limit yields as fast as the blocks move there. Returns false once it has broken.
SCREE_INLINE bool yield(Bond& bond, const BondConstraint& row, const CrowdView& view,
                        const ManifoldConstraint& c) {
  constexpr double kAtLimit = 0.999;
  const Twist &a = view.solver_bodies[c.a], &b = view.solver_bodies[c.b];
  if (norm(row.impulse) > kAtLimit * row.max_impulse)
    bond.yielded += view.dt * norm(a.at(row.arm_a) - b.at(row.arm_b));
  if (norm(row.moment) > kAtLimit * row.max_moment)
    bond.yielded += view.dt * norm(a.spin - b.spin) * view.frames[c.a].hull->outer_radius;
  return bond.yielded < bond.strength.give;
}

}  // namespace

void Constraints::build(const Space& space, const CrowdView& view, const Array<int>& list,
                        int body_count, bool colours_in_parallel) {
  found_.collect(
      space, "scree::dem::crowd::find_constraints", static_cast<int>(list.size()),
      KOKKOS_LAMBDA(int n, const Appender<ManifoldConstraint>& append) {
        const int a = list(n);
        const ManifoldRange range = view.manifolds.ranges[a];
        int cost = 0;
        for (int m = range.first; m < range.first + range.count; ++m) {
          const ContactManifold& manifold = view.manifolds.pool[m];
          if (manifold.point_count == 0 && manifold.bond < 0) continue;
          const bool moves_a = view.solver_bodies[a].moves(),
                     moves_b = view.solver_bodies[manifold.b].moves();
          if (!moves_a && !moves_b) continue;
          append({a, manifold.b, m, 0, manifold.bond, manifold.point_count, moves_a, moves_b});
          cost += manifold.point_count;
        }
        view.states[a].cost = cost;
      });
  const int count = found_.size();
  const auto sorted = reserve_view(sorted_, "scree::dem::crowd::constraints", count);
  colouring_.sort(space, found_.items(), body_count, colours_in_parallel, sorted);

  const int rows = parallel_scan(
      space, "scree::dem::crowd::number_rows", count,
      KOKKOS_LAMBDA(int m, int& before, bool is_final) {
        if (is_final) sorted(m).first_row = before;
        before += sorted(m).row_count;
      });
  const int bonds = parallel_scan(
      space, "scree::dem::crowd::number_bonds", view.manifolds.bonds.capacity > 0 ? count : 0,
      KOKKOS_LAMBDA(int m, int& before, bool is_final) {
        if (sorted(m).bond < 0) return;
        if (is_final) sorted(m).bond = before;
        ++before;
      });
  ensure_capacity(rows_, "scree::dem::crowd::rows", rows);
  ensure_capacity(rolling_, "scree::dem::crowd::rolling", count);
  ensure_capacity(bonds_, "scree::dem::crowd::bonds", bonds);
}

void Constraints::prepare(const Space& space, const CrowdView& view, const WorldView& world) const {
  const ConstraintView all = this->view();
  parallel_for(
      space, "scree::dem::crowd::prepare", all.count, KOKKOS_LAMBDA(int m) {
        ManifoldConstraint& c = all.manifolds[m];
        if (all.prefetches) {
          const ManifoldConstraint& next = all.ahead_of(m);
          prefetch(&view.manifolds.pool[next.manifold]);
          // That manifold was fetched a few rounds ago, so its points can be found now.
          const int soon = all.manifolds[min(m + 6, all.count - 1)].manifold;
          prefetch_all(&view.manifolds.point(view.manifolds.pool[soon], 0));
          for (int end = 0; end < 2; ++end) {
            const int i = end == 0 ? next.a : next.b;
            prefetch_all(&view.frames[i].pose);
            prefetch_all(view.solver_bodies + i);
            if (i != kGround) prefetch(&view.bodies.blocks[i].friction);
          }
        }
        ContactManifold& manifold = view.manifolds.pool[c.manifold];
        const ConstraintBuilder builder(view, c, world);
        double arm = 0, overlap = 0;
        for (int r = 0; r < c.row_count; ++r) {
          SpeculativeContact row{};
          arm = max(arm, builder.prepare(row, view.manifolds.point(manifold, r)));
          overlap = max(overlap, -row.gap);
          all.set_row(c, r, row);
        }
        manifold.overlap = static_cast<float>(overlap);
        c.offset = builder.offset();
        c.has_rolling = arm > 0;
        if (c.has_rolling) {
          all.rolling[m] = {arm, 0, view.dt * manifold.rolling_torque};
          all.rolling[m].prepare(builder.inverse_inertia());
        }
        if (c.bond >= 0) builder.prepare(all.bonds[c.bond], view.manifolds.bonds[manifold.bond]);
      });
}

void Constraints::store_forces(const Space& space, const CrowdView& view) const {
  const ConstraintView all = this->view();
  parallel_for(
      space, "scree::dem::crowd::store_forces", all.count, KOKKOS_LAMBDA(int m) {
        const ManifoldConstraint& c = all.manifolds[m];
        if (all.prefetches) prefetch(&view.manifolds.pool[all.ahead_of(m).manifold]);
        ContactManifold& manifold = view.manifolds.pool[c.manifold];
        for (int r = 0; r < c.row_count; ++r)
          view.manifolds.point(manifold, r).force = all.row(c, r).impulse / view.dt;
        if (c.has_rolling) manifold.rolling_torque = all.rolling[m].impulse / view.dt;
        if (c.bond < 0) return;
        Bond& bond = view.manifolds.bonds[manifold.bond];
        bond.force = all.bonds[c.bond].impulse / view.dt;
        bond.torque = all.bonds[c.bond].moment / view.dt;
      });
}

// The impulse of an impact would be far too much as a warm start, and what the iterations left of
// it would throw the blocks. So a force may at most double in a step, plus the block's weight.
void Constraints::finish(const Space& space, const CrowdView& view, const WorldView& world,
                         bool is_first_step) const {
  const ConstraintView all = this->view();
  parallel_for(
      space, "scree::dem::crowd::finish_constraints", all.count, KOKKOS_LAMBDA(int m) {
        const ManifoldConstraint& c = all.manifolds[m];
        ContactManifold& manifold = view.manifolds.pool[c.manifold];
        double force = 0, approach = 0;
        for (int r = 0; r < c.row_count; ++r) {
          const SpeculativeContact row = all.row(c, r);
          if (row.normal_impulse() <= 0) continue;
          force += row.normal_impulse() / view.dt;
          if (is_first_step) approach = max(approach, approach_at_start(view, c, row));
          if (c.b != kGround) continue;
          const Ground* ground =
              ground_of(view.manifolds.point(manifold, r), view.states[c.a], world);
          if (ground && ground->hardens()) view.surroundings[c.a].slipping = ground;
        }
        const double limit =
            2 * manifold.normal_force + view.bodies.blocks[c.a].mass * norm(world.gravity);
        const double lasting =
            is_first_step && approach <= kImpactSpeed ? force : min(force, limit);
        manifold.normal_force = static_cast<float>(lasting);
        if (lasting < force) {
          const double share = lasting / force;
          for (int r = 0; r < c.row_count; ++r) {
            Vec3f& kept = view.manifolds.point(manifold, r).force;
            kept = share * kept;
          }
          manifold.rolling_torque = share * manifold.rolling_torque;
        }
        if (c.bond >= 0 && !yield(view.manifolds.bonds[manifold.bond], all.bonds[c.bond], view, c))
          manifold.bond = -1;
      });
}

}  // namespace scree::dem::crowd

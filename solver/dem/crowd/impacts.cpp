#include "scree/solver/dem/crowd/impacts.hpp"

namespace scree::dem::crowd {
namespace {

// Makes the solver visit the manifold in its first iteration.
SCREE_INLINE void schedule(const CrowdView& view, const ManifoldConstraint& c) {
  raise_to(view.changed[c.moves_a ? c.a : c.b], 0);
}

SCREE_INLINE EnergyChange energy_of(const ConstraintView& all, const ManifoldConstraint& c,
                                    const CrowdView& view, const Twist& a_before,
                                    const Twist& b_before) {
  EnergyChange energy;
  for (int r = 0; r < c.row_count; ++r) {
    const SpeculativeContact row = all.row(c, r);
    energy.add(row.impulse, row.relative_velocity(a_before, b_before),
               row.relative_velocity(view.solver_bodies[c.a], view.solver_bodies[c.b]));
  }
  return energy;
}

SCREE_INLINE Impacts::Record record_of(const ConstraintView& all, const ManifoldConstraint& c,
                                       const CrowdView& view) {
  const BodyFrame &a = view.frames[c.a], &b = view.frames[c.b];
  Impacts::Record record{0, -energy_of(all, c, view, a.start, b.start).total(), {}};
  double impulse = 0;
  for (int r = 0; r < c.row_count; ++r) {
    const SpeculativeContact row = all.row(c, r);
    if (row.normal_impulse() <= 0) continue;
    record.approach = max(record.approach, approach_at_start(view, c, row));
    record.point += row.normal_impulse() * row.arm_a, impulse += row.normal_impulse();
  }
  if (impulse > 0) record.point = a.pose.position + record.point / impulse;
  return record;
}

}  // namespace

std::int64_t Impacts::begin_compression(const Space& space, const CrowdView& view,
                                        const Constraints& constraints, Vec3 gravity) {
  const ConstraintView all = constraints.view();
  ensure_capacity(records_, "scree::dem::crowd::impacts", all.count);
  const double g = norm(gravity);
  return parallel_reduce(
      space, "scree::dem::crowd::begin_compression", all.count,
      KOKKOS_LAMBDA(int m, std::int64_t& struck) {
        ManifoldConstraint& c = all.manifolds[m];
        // A slower approach would not bounce clear of the slop, or is gravity's doing.
        const double slowest = sqrt(2 * g * slop_of(*view.frames[c.a].hull)) + kImpactSpeed;
        for (int r = 0; r < c.row_count; ++r) {
          SpeculativeContact row = all.row(c, r);
          if (row.normal_impulse() > 0 && approach_at_start(view, c, row) > slowest)
            row.gap = 0, c.is_struck = true;
          else
            row.restitution = 0;
          all.set_row(c, r, row);
        }
        if (c.is_struck) schedule(view, c), ++struck;
      });
}

Impacts::Compression Impacts::begin_restitution(const Space& space, const CrowdView& view,
                                                const Constraints& constraints) {
  const ConstraintView all = constraints.view();
  Record* const records = records_.data();
  Compression sums;
  parallel_reduce_to(
      space, "scree::dem::crowd::begin_restitution", all.count,
      KOKKOS_LAMBDA(int m, double& absorbed, double& rebounding) {
        const ManifoldConstraint& c = all.manifolds[m];
        if (c.is_struck) records[m] = record_of(all, c, view), absorbed += records[m].absorbed;
        bool rebounds = false;
        for (int r = 0; r < c.row_count; ++r) {
          SpeculativeContact row = all.row(c, r);
          rebounds = dem::begin_restitution(row) || rebounds;
          all.set_row(c, r, row);
        }
        if (c.has_rolling) all.rolling[m].impulse = {};
        if (rebounds) schedule(view, c), ++rebounding;
      },
      sums.absorbed, sums.rebounding);
  return sums;
}

EnergyChange Impacts::restitution_energy(const Space& space, const CrowdView& view,
                                         const Constraints& constraints) {
  const ConstraintView all = constraints.view();
  EnergyChange sum;
  parallel_reduce_to(
      space, "scree::dem::crowd::restitution_energy", all.count,
      KOKKOS_LAMBDA(int m, double& linear, double& quadratic) {
        const ManifoldConstraint& c = all.manifolds[m];
        if (max(view.changed[c.a], view.changed[c.b]) == kUnchanged) return;
        const EnergyChange energy =
            energy_of(all, c, view, view.compressed[c.a], view.compressed[c.b]);
        linear += energy.linear, quadratic += energy.quadratic;
      },
      sum.linear, sum.quadratic);
  return sum;
}

void Impacts::report(const Space& space, const CrowdView& view, const Constraints& constraints,
                     double time, double slowest, double scale, std::vector<Event>& events) {
  const ConstraintView all = constraints.view();
  const Record* const records = records_.data();
  events_.collect(
      space, "scree::dem::crowd::report_impacts", all.count,
      KOKKOS_LAMBDA(int m, const Appender<Event>& append) {
        const ManifoldConstraint& c = all.manifolds[m];
        if (!c.is_struck || records[m].approach <= slowest) return;
        const double returned =
            scale * energy_of(all, c, view, view.compressed[c.a], view.compressed[c.b]).total();
        for (int side = 0; side < (c.b == kGround ? 1 : 2); ++side) {
          const int i = side == 0 ? c.a : c.b, other = side == 0 ? c.b : c.a;
          Event event = impact_event(
              view.bodies.blocks[i], other == kGround ? kGround : view.spheres[other].id, time,
              records[m].point, view.frames[other].start.velocity - view.frames[i].start.velocity,
              records[m].approach);
          event.absorbed = records[m].absorbed - returned;
          append(event);
        }
      });
  const std::vector<Event> found = copy_to_host(events_.items());
  events.insert(events.end(), found.begin(), found.end());
}

}  // namespace scree::dem::crowd

#include "scree/solver/dem/crowd/contact_solver.hpp"

namespace scree::crowd {
namespace {

template <class Visit>
void by_colour(const Space& space, const char* label, const Constraints& links,
               const Visit& visit) {
  for (int colour = 0; colour <= Constraints::kFootings; ++colour) {
    const int first = links.start(colour), count = links.start(colour + 1) - first;
    const int each = colour == Constraints::kCrowded ? max(count, 1) : 1;
    parallel_for(
        space, label, count / each, KOKKOS_LAMBDA(int i) {
          for (int l = first + i * each; l < first + (i + 1) * each; ++l) visit(l);
        });
  }
}

// The two blocks of a link. One that does not move is shared by other threads, and never written.
class BodyPair {
 public:
  SCREE_INLINE BodyPair(const View& view, const ManifoldConstraint& link)
      : first_(view.movers[link.first]),
        second_(view.movers[link.second]),
        a_(first_.twist),
        b_(second_.twist) {}

  SCREE_INLINE void push(Vec3 impulse, Vec3 arm_a, Vec3 arm_b) {
    a_.velocity += first_.inverse_mass * impulse;
    a_.spin += first_.inverse_inertia * cross(arm_a, impulse);
    if (!second_.moves()) return;
    b_.velocity -= second_.inverse_mass * impulse;
    b_.spin -= second_.inverse_inertia * cross(arm_b, impulse);
  }
  SCREE_INLINE void twist(Vec3 moment) {
    a_.spin += first_.inverse_inertia * moment;
    b_.spin -= second_.inverse_inertia * moment;
  }

  // These return the square of how much they change the velocity.
  SCREE_INLINE double relax(ContactConstraint& row) {
    Vec3 velocity = relative_velocity(row, a_, b_);
    const double pushed = dot(row.impulse, row.normal);
    const double normal_push =
        max(pushed + row.normal_mass * (row.target - dot(velocity, row.normal)), 0.0);
    if (normal_push == 0 && norm_squared(row.impulse) == 0) return 0;
    velocity += (normal_push - pushed) * row.response;
    Vec3 drag = across(row.impulse - row.tangent_mass * velocity, row.normal);
    const double limit = row.friction * normal_push;
    if (norm_squared(drag) > square(limit)) drag = limit / norm(drag) * drag;
    const Vec3 impulse = normal_push * row.normal + drag, gain = impulse - row.impulse;
    row.impulse = impulse;
    push(gain, row.arm_a, row.arm_b);
    return norm_squared(gain) / square(row.normal_mass);
  }
  SCREE_INLINE double relax(Joint& joint, double normal_push) {
    const auto limited = [](Vec3 v, double most) {
      return norm_squared(v) > square(most) ? most * unit(v) : v;
    };
    const Vec3 moment = limited(joint.moment - joint.inertia * (a_.spin - b_.spin),
                                joint.most_moment + joint.lever * normal_push);
    const Vec3 turning = moment - joint.moment;
    twist(turning);
    const Vec3 velocity = a_.at(joint.arm_a) - b_.at(joint.arm_b);
    const Vec3 impulse = limited(joint.impulse - joint.mass * velocity, joint.most_impulse);
    const Vec3 gain = impulse - joint.impulse;
    push(gain, joint.arm_a, joint.arm_b);
    joint.moment = moment, joint.impulse = impulse;
    const double mass = trace(joint.mass) / 3;
    return (norm_squared(gain) / mass + 3 * norm_squared(turning) / trace(joint.inertia)) / mass;
  }

  SCREE_INLINE void store() const {
    if (first_.moves()) first_.twist = a_;
    if (second_.moves()) second_.twist = b_;
  }

 private:
  SolverBody &first_, &second_;
  Twist a_, b_;
};

SCREE_INLINE bool is_due(const View& view, const ManifoldConstraint& link, int sweep) {
  return max(view.changed[link.first], view.changed[link.second]) >= sweep - 1;
}

SCREE_INLINE void note_change(const View& view, const ManifoldConstraint& link, int sweep) {
  if (view.movers[link.first].moves()) view.changed[link.first] = sweep;
  if (view.movers[link.second].moves()) view.changed[link.second] = sweep;
}

// A large crowd is not in the cache, and a link's blocks lie anywhere in it.
SCREE_INLINE void fetch(const View& view, const ConstraintView& all,
                        const ManifoldConstraint& link) {
  prefetch_all(view.movers + link.first);
  prefetch_all(view.movers + link.second);
  prefetch_all(all.rows + link.first_row);
}

SCREE_INLINE Joint* joint_of(const ConstraintView& all, const ManifoldConstraint& link) {
  if (link.joint < 0) return nullptr;
  Joint& joint = all.joints[link.joint];
  return joint.most_impulse > 0 || joint.lever > 0 ? &joint : nullptr;
}

// Of a spot that pushes, at the start of the step.
SCREE_INLINE double approach_of(const ContactConstraint& row, const View& view,
                                const ManifoldConstraint& link) {
  if (dot(row.impulse, row.normal) <= 0) return 0;
  return -dot(
      relative_velocity(row, view.stances[link.first].start, view.stances[link.second].start),
      row.normal);
}

}  // namespace

void warm_start(const Space& space, const View& view, const Constraints& links) {
  const ConstraintView all = links.on_device();
  by_colour(
      space, "scree::crowd::warm_start", links, KOKKOS_LAMBDA(int l) {
        const ManifoldConstraint& link = all.links[l];
        if (all.looks_ahead) fetch(view, all, all.ahead_of(l));
        BodyPair couple(view, link);
        for (int r = link.first_row; r < link.first_row + link.row_count; ++r)
          couple.push(all.rows[r].impulse, all.rows[r].arm_a, all.rows[r].arm_b);
        if (const Joint* joint = joint_of(all, link)) {
          couple.push(joint->impulse, joint->arm_a, joint->arm_b);
          couple.twist(joint->moment);
        }
        couple.store();
        note_change(view, link, 0);
      });
}

void sweep(const Space& space, const View& view, const Constraints& links, int number,
           double tolerance, int* stirred) {
  const ConstraintView all = links.on_device();
  by_colour(
      space, "scree::crowd::sweep", links, KOKKOS_LAMBDA(int l) {
        const ManifoldConstraint& link = all.links[l];
        if (all.looks_ahead && is_due(view, all.ahead_of(l), number))
          fetch(view, all, all.ahead_of(l));
        if (!is_due(view, link, number)) return;
        BodyPair couple(view, link);
        ContactConstraint* rows = all.rows + link.first_row;
        double change = 0;
        for (int r = 0; r < link.row_count; ++r) change = max(change, couple.relax(rows[r]));
        if (Joint* joint = joint_of(all, link)) {
          double push = 0;
          for (int r = 0; r < link.row_count; ++r) push += dot(rows[r].impulse, rows[r].normal);
          change = max(change, couple.relax(*joint, push));
        }
        couple.store();
        if (change <= square(tolerance)) return;
        note_change(view, link, number);
        raise_to(*stirred, number);
      });
}

// The smaller block gives more, but not in the ratio of the masses: a pebble could then never lift
// a boulder off itself.
void separate(const Space& space, const View& view, const Constraints& links) {
  constexpr double kShare = 0.5;
  const ConstraintView all = links.on_device();
  by_colour(
      space, "scree::crowd::separate", links, KOKKOS_LAMBDA(int l) {
        const ManifoldConstraint& link = all.links[l];
        if (all.looks_ahead) fetch(view, all, all.ahead_of(l));
        SolverBody &a = view.movers[link.first], &b = view.movers[link.second];
        const double skin = kSkin / max(a.lightness, b.lightness);
        const auto undo = [&](Vec3 excess) {
          const Vec3 shift = kShare / (a.lightness + b.lightness) * excess;
          if (a.moves()) a.shift += a.lightness * shift;
          if (b.moves()) b.shift -= b.lightness * shift;
        };
        if (link.joint >= 0 && link.second != kGround)
          undo(b.shift - a.shift - all.joints[link.joint].drift);
        for (int r = link.first_row; r < link.first_row + link.row_count; ++r) {
          const ContactConstraint& row = all.rows[r];
          const Vec3 way = view.dt * relative_velocity(row, a.twist, b.twist) + a.shift - b.shift;
          const double excess = -skin - row.gap - dot(way, row.normal);
          if (excess > 0) undo(excess * row.normal);
        }
      });
}

void apply_restitution(const Space& space, const View& view, const Constraints& links,
                       Vec3 gravity) {
  const ConstraintView all = links.on_device();
  parallel_for(
      space, "scree::crowd::apply_restitution", static_cast<int>(links.all().size()),
      KOKKOS_LAMBDA(int l) {
        const ManifoldConstraint& link = all.links[l];
        const double least = least_impact(view, link.first, gravity);
        bool is_struck = false;
        for (int r = link.first_row; r < link.first_row + link.row_count; ++r) {
          ContactConstraint& row = all.rows[r];
          const double approach = approach_of(row, view, link);
          if (approach <= least) continue;
          row.target = row.restitution * approach;
          is_struck = true;
        }
        if (is_struck)
          raise_to(view.changed[view.movers[link.first].moves() ? link.first : link.second], 0);
      });
}

void find_hits(const Space& space, const View& view, const Constraints& links, Vec3 gravity,
               const Array<Hit>& hits) {
  const ConstraintView all = links.on_device();
  parallel_for(
      space, "scree::crowd::find_hits", static_cast<int>(hits.size()), KOKKOS_LAMBDA(int l) {
        const ManifoldConstraint& link = all.links[l];
        const BodyFrame &a = view.stances[link.first], &b = view.stances[link.second];
        Hit hit{};
        Vec3 arm;
        double weight = 0;
        for (int r = link.first_row; r < link.first_row + link.row_count; ++r) {
          const ContactConstraint& row = all.rows[r];
          const Vec3 before = relative_velocity(row, a.start, b.start),
                     after = relative_velocity(row, view.movers[link.first].twist,
                                               view.movers[link.second].twist);
          const double push = dot(row.impulse, row.normal), approach = approach_of(row, view, link);
          hit.absorbed -= 0.5 * dot(row.impulse, before + after);
          arm += push * row.arm_a, weight += push;
          if (approach > hit.approach) hit.approach = approach, hit.closing = before;
        }
        if (hit.approach > least_impact(view, link.first, gravity))
          hit.point = a.pose.position + arm / weight;
        else
          hit.approach = 0;
        hits(l) = hit;
      });
}

}  // namespace scree::crowd

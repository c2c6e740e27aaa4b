#include "scree/solver/dem/crowd/constraints.hpp"

#include <bit>
#include <numeric>

#include "scree/solver/dem/ccd/contact.hpp"
#include "scree/solver/dem/crowd/narrow_phase.hpp"

namespace scree::crowd {
namespace {

SCREE_INLINE const Ground* ground_of(const GroundPoint& foot, const WorldView& around) {
  return foot.piece < 0 ? nullptr
                        : &around.terrain.ground_at(static_cast<int>(foot.piece), foot.anchor_b);
}

SCREE_INLINE ManifoldPoint& spot_of(const View& view, const ManifoldConstraint& link, int r) {
  if (link.second == kGround) return view.footings[link.first].feet.of[r];
  return view.pair(link.first, link.slot).spots.of[r];
}
SCREE_INLINE Bond& hold_of(const View& view, const ManifoldConstraint& link) {
  return link.second == kGround ? view.footings[link.first].anchor
                                : view.pair(link.first, link.slot).bond;
}

// Calls emit(Link) for each that the block keeps.
template <class Emit>
SCREE_INLINE void each_link(const View& view, int id, const Emit& emit) {
  const bool moves = view.movers[id].moves();
  for (int slot = 0; slot < view.companies[id].pair_count; ++slot) {
    const PairManifold& pair = view.pair(id, slot);
    if ((pair.count > 0 || pair.is_bonded) && (moves || view.movers[pair.other].moves()))
      emit(ManifoldConstraint{id, pair.other, slot, pair.count, 0, pair.is_bonded ? 0 : -1});
  }
  const GroundManifold& footing = view.footings[id];
  if (moves && (footing.count > 0 || footing.anchor.strength.holds()))
    emit(ManifoldConstraint{id, kGround, 0, footing.count, 0, 0});
}

SCREE_INLINE void fetch_spots(const View& view, const ManifoldConstraint& link) {
  if (link.second == kGround) {
    prefetch_all(&view.footings[link.first].feet.of[0]);
    return;
  }
  const PairManifold& pair = view.pair(link.first, link.slot);
  prefetch_all(&pair, offsetof(PairManifold, spots) + sizeof(ManifoldPoint));
}

// Makes one link's rows and joint.
class RowMaker {
 public:
  SCREE_INLINE RowMaker(const View& view, const ManifoldConstraint& link, const WorldView& around)
      : view_(view),
        link_(link),
        around_(around),
        a_(view.stances[link.first]),
        b_(view.stances[link.second]),
        first_(view.movers[link.first]),
        second_(view.movers[link.second]) {}

  SCREE_INLINE void make_pair(ContactConstraint* rows) const {
    const PairManifold& pair = view_.pair(link_.first, link_.slot);
    const Block &one = view_.blocks[link_.first], &other = view_.blocks[link_.second];
    for (int r = 0; r < link_.row_count; ++r) {
      const ManifoldPoint& spot = pair.spots.of[r];
      make(rows[r], spot, b_.pose.to_world(spot.anchor_b), b_.pose.rotation * pair.normal);
      rows[r].friction = 0.5 * (one.friction + other.friction);
      rows[r].restitution = 0.5 * (one.restitution + other.restitution);
    }
  }

  // Returns the lever of the resistance to rolling.
  SCREE_INLINE double make_footing(ContactConstraint* rows) const {
    const Block& block = view_.blocks[link_.first];
    double lever = 0;
    for (int r = 0; r < link_.row_count; ++r) {
      const GroundPoint& foot = view_.footings[link_.first].feet.of[r];
      make(rows[r], foot, foot.anchor_b, foot.normal);
      const Ground* ground = ground_of(foot, around_);
      const ContactCoefficients coefficients =
          ground ? ground->coefficients(
                       {first_.twist.at(rows[r].arm_a), rows[r].normal, block.mass, block.slip})
                 : ContactCoefficients{friction_without_ground(foot), 0};
      rows[r].friction = coefficients.friction;
      rows[r].restitution = coefficients.restitution;
      if (ground && ground->rolling > 0) lever = max(lever, ground->rolling * norm(rows[r].arm_a));
    }
    return lever;
  }

  SCREE_INLINE void make(Joint& joint, double lever) const {
    const Bond& hold = hold_of(view_, link_);
    const bool holds = hold.strength.holds();
    joint.lever = lever;
    joint.most_impulse = view_.dt * hold.strength.force;
    joint.most_moment = holds ? view_.dt * hold.strength.torque : 0;
    joint.impulse = joint.moment = joint.drift = {};
    if (!holds && lever == 0) return;
    const Vec3 point = a_.pose.to_world(hold.anchor_a);
    joint.arm_a = in_plane(point - a_.pose.position);
    joint.arm_b = in_plane(point - b_.pose.position);
    joint.mass = upper(inverse(mobility(joint.arm_a, joint.arm_b)));
    joint.inertia = upper(inverse(full(first_.inverse_inertia + second_.inverse_inertia)));
    joint.impulse = view_.dt * hold.force;
    joint.moment = view_.dt * hold.torque;
    if (link_.second == kGround) return;
    const Vec3 apart = point - b_.pose.to_world(hold.anchor_b);
    joint.drift = max(norm(apart) - hold.yielded, 0.0) * unit(apart);
  }

 private:
  SCREE_INLINE static double friction_without_ground(const GroundPoint& foot) {
    if (foot.piece == GroundPoint::kStem) return kStemFriction;
    return foot.piece == GroundPoint::kStickWall ? 1 : 0;
  }
  SCREE_INLINE Vec3 in_plane(Vec3 v) const { return around_.planar ? Vec3{v.x, 0, v.z} : v; }
  SCREE_INLINE Mat3 mobility(Vec3 arm_a, Vec3 arm_b) const {
    const Mat3 one = dem::mobility(first_.inverse_mass, full(first_.inverse_inertia), arm_a);
    if (!second_.moves()) return one;
    return one + dem::mobility(second_.inverse_mass, full(second_.inverse_inertia), arm_b);
  }

  SCREE_INLINE void make(ContactConstraint& row, const ManifoldPoint& spot, Vec3 anchor_b,
                         Vec3 normal) const {
    const Vec3 point = a_.pose.to_world(spot.anchor_a);
    row.gap = dot(point - anchor_b, normal);
    if (around_.planar) {
      if (fabs(normal.y) > 0.99) row.gap = kInfinity;
      normal = row.gap < kInfinity ? unit(in_plane(normal)) : Vec3{0, 0, 1};
    }
    row.normal = normal;
    // A sphere is pushed through its centre, however far its spot has rolled.
    const Vec3 place = a_.hull->is_sphere() ? a_.pose.position - a_.hull->rounding * normal : point;
    row.arm_a = in_plane(place - a_.pose.position);
    row.arm_b = in_plane(place - b_.pose.position);
    row.impulse = view_.dt * spot.force;
    row.target = -max(row.gap, 0.0) / view_.dt;
    const Mat3 both = mobility(row.arm_a, row.arm_b);
    row.response = both * normal;
    row.normal_mass = 1 / dot(normal, row.response);
    row.tangent_mass = dem::tangent_mass(both, normal);
  }

  const View& view_;
  const ManifoldConstraint& link_;
  const WorldView& around_;
  const BodyFrame &a_, &b_;
  const SolverBody &first_, &second_;
};

// A hold that is at its limit gives way as fast as the blocks move there.
SCREE_INLINE void wear(Bond& hold, const Joint& joint, const View& view,
                       const ManifoldConstraint& link) {
  constexpr double kAtLimit = 0.999;
  const Twist &a = view.movers[link.first].twist, &b = view.movers[link.second].twist;
  if (norm(joint.impulse) > kAtLimit * joint.most_impulse)
    hold.yielded += view.dt * norm(a.at(joint.arm_a) - b.at(joint.arm_b));
  if (norm(joint.moment) > kAtLimit * joint.most_moment)
    hold.yielded += view.dt * norm(a.spin - b.spin) * view.stances[link.first].hull->outer_radius;
  if (hold.yielded < hold.strength.give) return;
  hold = {};
  if (link.second != kGround) view.pair(link.first, link.slot).is_bonded = false;
}

}  // namespace

void Constraints::collect(const Space& space, const View& view, const Array<int>& ids,
                          std::span<const int> wake_levels) {
  for (int count = found_.size() + found_.size() / 8, room = -1; count > room;) {
    room = count;
    const Array<ManifoldConstraint> found = found_.resize(room);
    count = parallel_scan(
        space, "scree::crowd::collect_links", static_cast<int>(ids.size()),
        KOKKOS_LAMBDA(int i, int& before, bool is_final) {
          each_link(view, ids(i), [&](const ManifoldConstraint& link) {
            if (is_final && before < room) found(before) = link;
            ++before;
          });
        });
    found_.to_host(space).resize(count);
  }
  colour(wake_levels);
}

void Constraints::colour(std::span<const int> wake_levels) {
  taken_.resize(wake_levels.size());
  starts_ = {};
  // The colour waits in `first_row`.
  for (ManifoldConstraint& link : found_.host) {
    link.first_row = kFootings;
    if (link.second != kGround) {
      std::uint64_t &ours = taken_[link.first], &theirs = taken_[link.second];
      link.first_row = min(std::countr_one(ours | theirs), kCrowded);
      if (wake_levels[link.first] > kFringe) ours |= std::uint64_t{1} << link.first_row;
      if (wake_levels[link.second] > kFringe) theirs |= std::uint64_t{1} << link.first_row;
    }
    ++starts_[link.first_row + 1];
  }
  std::inclusive_scan(starts_.begin(), starts_.end(), starts_.begin());
  auto next = starts_;
  sorted_.host.resize(found_.size());
  for (const ManifoldConstraint& link : found_.host) {
    sorted_.host[next[link.first_row]++] = link;
    if (link.second != kGround) taken_[link.first] = taken_[link.second] = 0;
  }
  int rows = 0, joints = 0;
  for (ManifoldConstraint& link : sorted_.host) {
    link.first_row = std::exchange(rows, rows + link.row_count);
    if (link.joint >= 0) link.joint = joints++;
  }
  ensure_capacity(rows_, "scree::crowd::rows", rows);
  ensure_capacity(joints_, "scree::crowd::joints", joints);
  sorted_.to_device();
}

void Constraints::prepare(const Space& space, const View& view, const WorldView& around) {
  const ConstraintView all = on_device();
  parallel_for(
      space, "scree::crowd::prepare", sorted_.size(), KOKKOS_LAMBDA(int l) {
        const ManifoldConstraint& link = all.links[l];
        if (all.looks_ahead) {
          fetch_spots(view, all.ahead_of(l));
          for (int end = 0; end < 2; ++end) {
            const int id = end == 0 ? all.ahead_of(l).first : all.ahead_of(l).second;
            prefetch_all(&view.stances[id].pose);
            prefetch_all(view.movers + id);
            if (id != kGround) prefetch(&view.blocks[id].friction);
          }
        }
        const RowMaker maker(view, link, around);
        double lever = 0;
        if (link.second == kGround)
          lever = maker.make_footing(all.rows + link.first_row);
        else
          maker.make_pair(all.rows + link.first_row);
        if (link.joint >= 0) maker.make(all.joints[link.joint], lever);
      });
}

void Constraints::keep_forces(const Space& space, const View& view) const {
  const ConstraintView all = on_device();
  parallel_for(
      space, "scree::crowd::keep_forces", sorted_.size(), KOKKOS_LAMBDA(int l) {
        const ManifoldConstraint& link = all.links[l];
        if (all.looks_ahead) fetch_spots(view, all.ahead_of(l));
        for (int r = 0; r < link.row_count; ++r)
          spot_of(view, link, r).force = all.rows[link.first_row + r].impulse / view.dt;
        if (link.joint < 0) return;
        hold_of(view, link).force = all.joints[link.joint].impulse / view.dt;
        hold_of(view, link).torque = all.joints[link.joint].moment / view.dt;
      });
}

// An impact's impulse would be far too much for the next step, and what the sweeps left of it would
// throw the blocks. So a force may only double in a step.
void Constraints::keep_lasting_forces(const Space& space, const View& view, const WorldView& around,
                                      bool is_first_step) const {
  keep_forces(space, view);
  const ConstraintView all = on_device();
  parallel_for(
      space, "scree::crowd::drop_impacts", sorted_.size(), KOKKOS_LAMBDA(int l) {
        const ManifoldConstraint& link = all.links[l];
        const bool is_footing = link.second == kGround;
        Block& block = view.blocks[link.first];
        const Twist &a = view.stances[link.first].start, &b = view.stances[link.second].start;
        double push = 0, approach = 0;
        for (int r = 0; r < link.row_count; ++r) {
          const ContactConstraint& row = all.rows[link.first_row + r];
          if (dot(row.impulse, row.normal) <= 0) continue;
          push += dot(row.impulse, row.normal) / view.dt;
          approach = max(approach, -dot(relative_velocity(row, a, b), row.normal));
          if (!is_footing) continue;
          const GroundPoint& foot = view.footings[link.first].feet.of[r];
          const Ground* ground = ground_of(foot, around);
          if (ground && ground->hardens()) view.footings[link.first].slipping = ground;
        }
        double& normal_force = is_footing ? view.footings[link.first].normal_force
                                          : view.pair(link.first, link.slot).normal_force;
        const bool is_lasting = is_first_step && approach <= dem::kImpactSpeed;
        normal_force =
            is_lasting ? push : min(push, 2 * normal_force + block.mass * norm(around.gravity));
        for (int r = 0; r < link.row_count && normal_force < push; ++r)
          spot_of(view, link, r).force = normal_force / push * spot_of(view, link, r).force;
        if (link.joint < 0) return;
        Bond& hold = hold_of(view, link);
        if (hold.strength.holds())
          wear(hold, all.joints[link.joint], view, link);
        else if (normal_force < push)
          hold.torque = normal_force / push * hold.torque;
      });
}

}  // namespace scree::crowd

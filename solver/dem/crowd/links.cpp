#include "scree/solver/dem/crowd/links.hpp"

#include <bit>
#include <numeric>

#include "scree/solver/dem/blocks/contact.hpp"
#include "scree/solver/dem/crowd/meeting.hpp"

namespace scree::crowd {
namespace {

SCREE_INLINE const Ground* ground_of(const Foot& foot, const Surroundings& around) {
  return foot.piece < 0 ? nullptr
                        : &around.terrain.ground_at(static_cast<int>(foot.piece), foot.on_second);
}

SCREE_INLINE Spot& spot_of(const View& view, const Link& link, int r) {
  if (link.second == kGround) return view.footings[link.first].feet.of[r];
  return view.pair(link.first, link.slot).spots.of[r];
}
SCREE_INLINE Hold& hold_of(const View& view, const Link& link) {
  return link.second == kGround ? view.footings[link.first].anchor
                                : view.pair(link.first, link.slot).bond;
}

// Calls emit(Link) for each that the block keeps.
template <class Emit>
SCREE_INLINE void each_link(const View& view, int id, const Emit& emit) {
  const bool moves = view.movers[id].moves();
  for (int slot = 0; slot < view.companies[id].pair_count; ++slot) {
    const Pair& pair = view.pair(id, slot);
    if ((pair.count > 0 || pair.is_bonded) && (moves || view.movers[pair.other].moves()))
      emit(Link{id, pair.other, slot, pair.count, 0, pair.is_bonded ? 0 : -1});
  }
  const Footing& footing = view.footings[id];
  if (moves && (footing.count > 0 || footing.anchor.strength.holds()))
    emit(Link{id, kGround, 0, footing.count, 0, 0});
}

SCREE_INLINE void fetch_spots(const View& view, const Link& link) {
  if (link.second == kGround) {
    prefetch_all(&view.footings[link.first].feet.of[0]);
    return;
  }
  const Pair& pair = view.pair(link.first, link.slot);
  prefetch_all(&pair, offsetof(Pair, spots) + sizeof(Spot));
}

// Makes one link's rows and joint.
class RowMaker {
 public:
  SCREE_INLINE RowMaker(const View& view, const Link& link, const Surroundings& around)
      : view_(view),
        link_(link),
        around_(around),
        a_(view.stances[link.first]),
        b_(view.stances[link.second]),
        first_(view.movers[link.first]),
        second_(view.movers[link.second]) {}

  SCREE_INLINE void make_pair(Row* rows) const {
    const Pair& pair = view_.pair(link_.first, link_.slot);
    const Block &one = view_.blocks[link_.first], &other = view_.blocks[link_.second];
    for (int r = 0; r < link_.row_count; ++r) {
      const Spot& spot = pair.spots.of[r];
      make(rows[r], spot, b_.pose.to_world(spot.on_second), b_.pose.rotation * pair.normal);
      rows[r].friction = 0.5 * (one.friction + other.friction);
      rows[r].restitution = 0.5 * (one.restitution + other.restitution);
    }
  }

  // Returns the lever of the resistance to rolling.
  SCREE_INLINE double make_footing(Row* rows) const {
    const Block& block = view_.blocks[link_.first];
    double lever = 0;
    for (int r = 0; r < link_.row_count; ++r) {
      const Foot& foot = view_.footings[link_.first].feet.of[r];
      make(rows[r], foot, foot.on_second, foot.normal);
      const Ground* ground = ground_of(foot, around_);
      const Grip grip = ground ? ground->grip({first_.twist.at(rows[r].first_arm), rows[r].normal,
                                               block.mass, block.slip})
                               : Grip{friction_without_ground(foot), 0};
      rows[r].friction = grip.friction;
      rows[r].restitution = grip.restitution;
      if (ground && ground->rolling > 0)
        lever = max(lever, ground->rolling * norm(rows[r].first_arm));
    }
    return lever;
  }

  SCREE_INLINE void make(Joint& joint, double lever) const {
    const Hold& hold = hold_of(view_, link_);
    const bool holds = hold.strength.holds();
    joint.lever = lever;
    joint.most_impulse = view_.step * hold.strength.force;
    joint.most_moment = holds ? view_.step * hold.strength.torque : 0;
    joint.impulse = joint.moment = joint.drift = {};
    if (!holds && lever == 0) return;
    const Vec3 point = a_.pose.to_world(hold.on_first);
    joint.first_arm = in_plane(point - a_.pose.position);
    joint.second_arm = in_plane(point - b_.pose.position);
    joint.mass = upper(inverse(mobility(joint.first_arm, joint.second_arm)));
    joint.inertia = upper(inverse(full(first_.inverse_inertia + second_.inverse_inertia)));
    joint.impulse = view_.step * hold.force;
    joint.moment = view_.step * hold.torque;
    if (link_.second == kGround) return;
    const Vec3 apart = point - b_.pose.to_world(hold.on_second);
    joint.drift = max(norm(apart) - hold.yielded, 0.0) * unit(apart);
  }

 private:
  SCREE_INLINE static double friction_without_ground(const Foot& foot) {
    if (foot.piece == Foot::kStem) return kStemFriction;
    return foot.piece == Foot::kStickWall ? 1 : 0;
  }
  SCREE_INLINE Vec3 in_plane(Vec3 v) const { return around_.planar ? Vec3{v.x, 0, v.z} : v; }
  SCREE_INLINE Mat3 mobility(Vec3 first_arm, Vec3 second_arm) const {
    const Mat3 one = rigid::mobility(first_.inverse_mass, full(first_.inverse_inertia), first_arm);
    if (!second_.moves()) return one;
    return one + rigid::mobility(second_.inverse_mass, full(second_.inverse_inertia), second_arm);
  }

  SCREE_INLINE void make(Row& row, const Spot& spot, Vec3 on_second, Vec3 normal) const {
    const Vec3 point = a_.pose.to_world(spot.on_first);
    row.gap = dot(point - on_second, normal);
    if (around_.planar) {
      if (fabs(normal.y) > 0.99) row.gap = kInfinity;
      normal = row.gap < kInfinity ? unit(in_plane(normal)) : Vec3{0, 0, 1};
    }
    row.normal = normal;
    // A sphere is pushed through its centre, however far its spot has rolled.
    const Vec3 place = a_.hull->is_sphere() ? a_.pose.position - a_.hull->rounding * normal : point;
    row.first_arm = in_plane(place - a_.pose.position);
    row.second_arm = in_plane(place - b_.pose.position);
    row.impulse = view_.step * spot.force;
    row.target = -max(row.gap, 0.0) / view_.step;
    const Mat3 both = mobility(row.first_arm, row.second_arm);
    row.response = both * normal;
    row.normal_mass = 1 / dot(normal, row.response);
    row.sliding_mass = rigid::sliding_mass(both, normal);
  }

  const View& view_;
  const Link& link_;
  const Surroundings& around_;
  const Stance &a_, &b_;
  const Mover &first_, &second_;
};

// A hold that is at its limit gives way as fast as the blocks move there.
SCREE_INLINE void wear(Hold& hold, const Joint& joint, const View& view, const Link& link) {
  constexpr double kAtLimit = 0.999;
  const Twist &a = view.movers[link.first].twist, &b = view.movers[link.second].twist;
  if (norm(joint.impulse) > kAtLimit * joint.most_impulse)
    hold.yielded += view.step * norm(a.at(joint.first_arm) - b.at(joint.second_arm));
  if (norm(joint.moment) > kAtLimit * joint.most_moment)
    hold.yielded += view.step * norm(a.spin - b.spin) * view.stances[link.first].hull->outer_radius;
  if (hold.yielded < hold.strength.give) return;
  hold = {};
  if (link.second != kGround) view.pair(link.first, link.slot).is_bonded = false;
}

}  // namespace

void Links::collect(const Space& space, const View& view, const Array<int>& ids,
                    std::span<const int> stirs) {
  for (int count = found_.size() + found_.size() / 8, room = -1; count > room;) {
    room = count;
    const Array<Link> found = found_.resize(room);
    count = sum_before(
        space, "scree::crowd::collect_links", static_cast<int>(ids.size()),
        KOKKOS_LAMBDA(int i, int& before, bool is_final) {
          each_link(view, ids(i), [&](const Link& link) {
            if (is_final && before < room) found(before) = link;
            ++before;
          });
        });
    found_.to_host(space).resize(count);
  }
  colour(stirs);
}

void Links::colour(std::span<const int> stirs) {
  taken_.resize(stirs.size());
  starts_ = {};
  // The colour waits in `first_row`.
  for (Link& link : found_.host) {
    link.first_row = kFootings;
    if (link.second != kGround) {
      std::uint64_t &ours = taken_[link.first], &theirs = taken_[link.second];
      link.first_row = min(std::countr_one(ours | theirs), kCrowded);
      if (stirs[link.first] > kFringe) ours |= std::uint64_t{1} << link.first_row;
      if (stirs[link.second] > kFringe) theirs |= std::uint64_t{1} << link.first_row;
    }
    ++starts_[link.first_row + 1];
  }
  std::inclusive_scan(starts_.begin(), starts_.end(), starts_.begin());
  auto next = starts_;
  sorted_.host.resize(found_.size());
  for (const Link& link : found_.host) {
    sorted_.host[next[link.first_row]++] = link;
    if (link.second != kGround) taken_[link.first] = taken_[link.second] = 0;
  }
  int rows = 0, joints = 0;
  for (Link& link : sorted_.host) {
    link.first_row = std::exchange(rows, rows + link.row_count);
    if (link.joint >= 0) link.joint = joints++;
  }
  make_room(rows_, "scree::crowd::rows", rows);
  make_room(joints_, "scree::crowd::joints", joints);
  sorted_.to_device();
}

void Links::make_rows(const Space& space, const View& view, const Surroundings& around) {
  const LinkView all = on_device();
  for_each(
      space, "scree::crowd::make_rows", sorted_.size(), KOKKOS_LAMBDA(int l) {
        const Link& link = all.links[l];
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

void Links::keep_forces(const Space& space, const View& view) const {
  const LinkView all = on_device();
  for_each(
      space, "scree::crowd::keep_forces", sorted_.size(), KOKKOS_LAMBDA(int l) {
        const Link& link = all.links[l];
        if (all.looks_ahead) fetch_spots(view, all.ahead_of(l));
        for (int r = 0; r < link.row_count; ++r)
          spot_of(view, link, r).force = all.rows[link.first_row + r].impulse / view.step;
        if (link.joint < 0) return;
        hold_of(view, link).force = all.joints[link.joint].impulse / view.step;
        hold_of(view, link).torque = all.joints[link.joint].moment / view.step;
      });
}

// An impact's impulse would be far too much for the next step, and what the sweeps left of it would
// throw the blocks. So a force may only double in a step.
void Links::keep_lasting_forces(const Space& space, const View& view, const Surroundings& around,
                                bool is_first_step) const {
  keep_forces(space, view);
  const LinkView all = on_device();
  for_each(
      space, "scree::crowd::drop_impacts", sorted_.size(), KOKKOS_LAMBDA(int l) {
        const Link& link = all.links[l];
        const bool is_footing = link.second == kGround;
        Block& block = view.blocks[link.first];
        const Twist &a = view.stances[link.first].start, &b = view.stances[link.second].start;
        double push = 0, approach = 0;
        for (int r = 0; r < link.row_count; ++r) {
          const Row& row = all.rows[link.first_row + r];
          if (dot(row.impulse, row.normal) <= 0) continue;
          push += dot(row.impulse, row.normal) / view.step;
          approach = max(approach, -dot(relative_velocity(row, a, b), row.normal));
          if (!is_footing) continue;
          const Foot& foot = view.footings[link.first].feet.of[r];
          const Ground* ground = ground_of(foot, around);
          if (ground && ground->hardens()) view.footings[link.first].slipping = ground;
        }
        double& borne =
            is_footing ? view.footings[link.first].borne : view.pair(link.first, link.slot).borne;
        const bool is_lasting = is_first_step && approach <= rigid::kImpactSpeed;
        borne = is_lasting ? push : min(push, 2 * borne + block.mass * norm(around.gravity));
        for (int r = 0; r < link.row_count && borne < push; ++r)
          spot_of(view, link, r).force = borne / push * spot_of(view, link, r).force;
        if (link.joint < 0) return;
        Hold& hold = hold_of(view, link);
        if (hold.strength.holds())
          wear(hold, all.joints[link.joint], view, link);
        else if (borne < push)
          hold.torque = borne / push * hold.torque;
      });
}

}  // namespace scree::crowd

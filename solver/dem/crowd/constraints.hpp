// A step's contacts, laid out for sweeps. No block that moves is twice in a colour, so a colour is
// one kernel.
#pragma once

#include "scree/solver/dem/crowd/state.hpp"
#include "scree/solver/terrain/world.hpp"

namespace scree::crowd {

// All that acts between a Pair, or in a Footing.
struct ManifoldConstraint {
  int first, second;
  int slot;  // of the pair
  int row_count, first_row;
  int joint;  // negative if it has none
};

// One spot.
struct ContactConstraint {
  Vec3 arm_a, arm_b, normal;
  Vec3 impulse;   // on the first
  double target;  // m/s, the least at which they must part
  double normal_mass, tangent_mass, friction;
  Vec3 response;  // the relative velocity that a unit push gives
  double gap, restitution;
};

// An anchor, a bond, or resistance to rolling.
struct Joint {
  Vec3 arm_a, arm_b, impulse, moment;
  Vec3 drift;  // of a bond's ends, which move in straight lines, beyond what it has yielded
  Sym3 mass, inertia;
  double most_impulse, most_moment;
  double lever;  // m; the link's normal impulse times this adds to the moment's limit
};

// The impact of a link, if its `approach` is positive.
struct Hit {
  double approach, absorbed;  // m/s and J
  Vec3 point;
  Vec3 closing;  // the first's velocity against the second's
};

struct ConstraintView {
  const ManifoldConstraint* links;
  ContactConstraint* rows;
  Joint* joints;
  int count;
  bool looks_ahead;  // to fetch memory before it is needed

  SCREE_INLINE const ManifoldConstraint& ahead_of(int link) const {
    return links[min(link + 12, count - 1)];
  }
};

class Constraints {
 public:
  // Those that find no other colour have this one, and take turns. The footings come last.
  static constexpr int kCrowded = 63, kFootings = 64;

  void collect(const Space& space, const View& view, const Array<int>& ids,
               std::span<const int> wake_levels);
  // With the impulses of the forces that the contacts last had.
  void prepare(const Space& space, const View& view, const WorldView& around);
  // Hands the forces back. Those that the next step starts from leave out the impacts.
  void keep_forces(const Space& space, const View& view) const;
  void keep_lasting_forces(const Space& space, const View& view, const WorldView& around,
                           bool is_first_step) const;

  const std::vector<ManifoldConstraint>& all() const { return sorted_.host; }
  ConstraintView on_device() const {
    constexpr int kFitInCache = 4000;
    return {sorted_.device().data(), rows_.data(), joints_.data(), sorted_.size(),
            kRunsOnHost && sorted_.size() > kFitInCache};
  }
  int start(int colour) const { return starts_[colour]; }

 private:
  void colour(std::span<const int> wake_levels);

  DualArray<ManifoldConstraint> found_, sorted_;
  Array<ContactConstraint> rows_;
  Array<Joint> joints_;
  std::array<int, kFootings + 2> starts_{};
  std::vector<std::uint64_t> taken_;  // the colours at each block
};

SCREE_INLINE Vec3 relative_velocity(const ContactConstraint& row, const Twist& first,
                                    const Twist& second) {
  return first.at(row.arm_a) - second.at(row.arm_b);
}

// A slower approach is no impact. It would not bounce clear of the skin, or it is gravity's doing.
SCREE_INLINE double least_impact(const View& view, int id, Vec3 gravity) {
  return sqrt(2 * norm(gravity) * skin_of(*view.stances[id].hull)) + 1e-3;
}

}  // namespace scree::crowd

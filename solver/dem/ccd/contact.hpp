// An island's blocks and contacts during one substep.
#pragma once

#include "scree/physics/contact/manifold_reduction.hpp"
#include "scree/solver/dem/constraints/contact_constraint.hpp"
#include "scree/solver/terrain/map_features.hpp"

namespace scree::dem {

// Its inverse inertia is set only if the island has contacts.
struct IslandBody : SolverBody {
  Pose pose;
  Vec3 angular_momentum;
  Vec3 acceleration;  // without contacts or drag
  double travel;      // m that any part of it may move in the substep
  DragInterval drag;
  const Ground* slipping;  // the ground on which its friction hardens
  double approach;         // m/s, the fastest of its contacts in an impact
  int fastest;             // the index of that contact

  SCREE_INLINE void apply(Vec3 impulse, Vec3 arm) {
    velocity += inverse_mass * impulse;
    apply_moment(cross(arm, impulse));
  }
  SCREE_INLINE void apply_moment(Vec3 impulse) {
    angular_momentum += impulse;
    spin += inverse_inertia * impulse;
  }
};

// m/s. An island's contacts are solved to this.
inline constexpr double kVelocityTolerance = 1e-9;

struct Contact : ContactConstraint {
  int a, b;     // indices of the bodies; b may be kGround
  int surface;  // the static one, if b is the ground
  Vec3 point;
  double gap, skin;
  const Ground* ground;      // if it is on the terrain
  const StandingStem* stem;  // if it is on a tree
  RollingConstraint rolling;
  Vec3 bias;  // m/s; the constraint acts on the relative velocity plus this

  Twist before;              // the relative motion at the contact before the solve
  Wrench change, direction;  // of the impulses: in the last iteration, and the conjugate direction
};

// Reduces the contacts of one pair of bodies.
using ContactReducer = ManifoldReducer<Contact, 12>;

// The forces at a block's contacts in the last substep. Starting from them, a resting block needs
// an iteration or two, and the remaining error does not add up to creep.
class WarmStartCache {
 public:
  SCREE_INLINE void clear() { count_ = 0; }
  // `other` is a block's id, or kGround.
  SCREE_INLINE void store(int other, Vec3 arm, Vec3 force) {
    if (count_ < kCapacity) entries_[count_++] = {other, arm, force};
  }
  // Finds the arm of the greatest force from the ground. Returns false if there is none.
  SCREE_INLINE bool find_pivot(Vec3& arm) const {
    double most = 0;
    for (int e = 0; e < count_; ++e) {
      if (entries_[e].other != kGround || norm_squared(entries_[e].force) <= most) continue;
      most = norm_squared(entries_[e].force);
      arm = entries_[e].arm;
    }
    return most > 0;
  }
  // Removes and returns the force nearest to `arm`, so that no two contacts start from the same.
  SCREE_FUNCTION Vec3 take(int other, Vec3 arm, double within) {
    int best = -1;
    double nearest = square(within);
    for (int e = 0; e < count_; ++e) {
      const double distance = norm_squared(entries_[e].arm - arm);
      if (entries_[e].other != other || distance >= nearest) continue;
      nearest = distance;
      best = e;
    }
    if (best < 0) return {};
    const Vec3 force = entries_[best].force;
    entries_[best] = entries_[--count_];
    return force;
  }

  // Calls visit(other, arm, force), in the order in which store() restores them.
  void each(const auto& visit) const {
    for (int e = 0; e < count_; ++e) visit(entries_[e].other, entries_[e].arm, entries_[e].force);
  }

 private:
  static constexpr int kCapacity = 2 * ContactReducer::kCapacity;
  struct Entry {
    int other;
    Vec3 arm, force;
  };
  Entry entries_[kCapacity] = {};
  int count_ = 0;
};

}  // namespace scree::dem

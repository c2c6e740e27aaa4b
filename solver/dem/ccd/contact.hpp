// Contacts between moving bodies, and the small sets in which they are kept.
#pragma once

#include "scree/physics/contact/ground.hpp"
#include "scree/physics/contact/manifold_reduction.hpp"
#include "scree/solver/dem/bodies/block.hpp"
#include "scree/solver/terrain/map_features.hpp"

namespace scree::dem {

// The velocity that a unit impulse at `arm` gives that point.
SCREE_INLINE Mat3 mobility(double inverse_mass, const Mat3& inverse_inertia, Vec3 arm) {
  const Mat3& w = inverse_inertia;
  const Mat3 turned = transpose({cross(arm, w.x), cross(arm, w.y), cross(arm, w.z)});
  return diagonal(uniform(inverse_mass)) +
         Mat3{cross(arm, turned.x), cross(arm, turned.y), cross(arm, turned.z)};
}

// One mass for all sliding directions, the lightest, so that friction opposes the slip exactly.
SCREE_INLINE double tangent_mass(const Mat3& mobility, Vec3 normal) {
  const Vec3 s = unit(cross(normal, fabs(normal.x) < 0.7 ? Vec3{1, 0, 0} : Vec3{0, 1, 0})),
             t = cross(normal, s);
  const double ss = dot(s, mobility * s), tt = dot(t, mobility * t), st = dot(s, mobility * t);
  return 1 / (0.5 * (ss + tt) + sqrt(0.25 * square(ss - tt) + st * st));
}

// A block during a substep.
struct Body {
  Pose pose;
  double inverse_mass;
  Mat3 inverse_inertia;  // in world axes; set only if the island has contacts
  double max_inverse_inertia;
  Vec3 velocity, spin, angular_momentum;
  Vec3 acceleration;  // without its contacts or drag
  Vec3 shift;         // that undoes overlap
  double travel;      // m that any part of it may move in the substep
  DragInterval drag;
  const Ground* slipping;  // on which its friction hardens
  double approach;         // m/s, the fastest at an impact
  int fastest;             // the contact that has it

  SCREE_INLINE Vec3 velocity_at(Vec3 arm) const { return velocity + cross(spin, arm); }
  SCREE_INLINE void push(Vec3 impulse, Vec3 arm) {
    velocity += inverse_mass * impulse;
    twist(cross(arm, impulse));
  }
  SCREE_INLINE void twist(Vec3 moment) {
    angular_momentum += moment;
    spin += inverse_inertia * moment;
  }
  SCREE_INLINE Mat3 mobility(Vec3 arm) const {
    return dem::mobility(inverse_mass, inverse_inertia, arm);
  }
};

// m/s; a slower approach is stopped by the lasting forces.
inline constexpr double kImpactSpeed = 1e-3;
// m/s; contacts are solved to this.
inline constexpr double kSettled = 1e-9;

struct Contact {
  ContactPoint touch;
  int first, second;  // blocks; the second may be kGround
  double friction, restitution, skin;
  const Ground* ground = nullptr;      // on the terrain
  const StandingStem* stem = nullptr;  // on a tree

  Vec3 arm_a, arm_b;
  double normal_mass, tangent_mass;
  Vec3 offset;                // m/s; the impulse acts on the relative velocity plus this
  Vec3 impulse;               // on the first block
  double min_normal_impulse;  // lower bound of its normal part
  Vec3 velocity_before;
  Vec3 gain, heading;  // of the impulse: in the last sweep, and in the last leap

  // With rolling resistance only.
  double lever = 0;  // m; the moment is at most this times the normal impulse
  double turning_mass;
  Vec3 moment, spin_before, moment_gain, moment_heading;
};

// The contacts of one pair of shapes.
using Manifold = ManifoldReducer<Contact, 12>;

// The forces that a block's contacts bore last. Starting from them, a resting block needs an
// iteration or two, and what little error remains does not add up to creep.
class WarmStartCache {
 public:
  SCREE_INLINE void clear() { count_ = 0; }
  SCREE_INLINE void remember(int other, Vec3 arm, Vec3 force) {
    if (count_ < kCapacity) entries_[count_++] = {other, arm, force};
  }
  // The arm of one on the ground. Returns false if there is none.
  SCREE_INLINE bool find_pivot(Vec3& arm) const {
    double most = 0;
    for (int e = 0; e < count_; ++e) {
      if (entries_[e].other != kGround || norm_squared(entries_[e].force) <= most) continue;
      most = norm_squared(entries_[e].force);
      arm = entries_[e].arm;
    }
    return most > 0;
  }
  // Each force is handed out once.
  SCREE_FUNCTION Vec3 recall(int other, Vec3 arm, double within) {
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

  // Calls visit(other, arm, force), in the order that remember() would restore.
  void each(const auto& visit) const {
    for (int e = 0; e < count_; ++e) visit(entries_[e].other, entries_[e].arm, entries_[e].force);
  }

 private:
  static constexpr int kCapacity = 2 * Manifold::kCapacity;
  struct Entry {
    int other;
    Vec3 arm, force;
  };
  Entry entries_[kCapacity] = {};
  int count_ = 0;
};

}  // namespace scree::dem

// What a block holds.
#pragma once

#include "scree/physics/contact/ground.hpp"
#include "scree/physics/hull.hpp"
#include "scree/solver/core/records.hpp"
#include "scree/solver/core/saved_state.hpp"
#include "scree/solver/scene/block_release.hpp"

namespace scree::dem {

// In place of a block's id.
inline constexpr int kGround = -1;

// A force, or an impulse, with its moment about the centre of mass.
struct Wrench {
  Vec3 force, torque;

  SCREE_INLINE void add(Vec3 push, Vec3 arm) {
    force += push;
    torque += cross(arm, push);
  }
};

struct Twist {
  Vec3 velocity, spin;

  SCREE_INLINE Vec3 at(Vec3 arm) const { return velocity + cross(spin, arm); }
  SCREE_INLINE Twist operator-(const Twist& other) const {
    return {velocity - other.velocity, spin - other.spin};
  }
  // Of the hull's surface, at most.
  SCREE_INLINE double top_speed(const Hull& hull) const {
    return norm(velocity) + norm(spin) * (hull.outer_radius - hull.rounding);
  }
};

// The greatest values so far in the map's cell that the block is in. Negative before its first
// step.
struct Passage {
  double kinetic = -1, speed = -1, height = -kInfinity;
  Vec3 sounded_at;  // where the height was last taken
};

// The stems and fences that a block has struck last, as Cover numbers them, and the energy that
// each could still absorb then.
struct BarrierHistory {
  static constexpr int kKept = 32;
  double stem[kKept] = {};  // the id, plus 1
  double left[kKept] = {};

  SCREE_INLINE double left_in(int id, double capacity) const {
    for (int k = 0; k < kKept && stem[k] > 0; ++k) {
      if (stem[k] == id + 1) return left[k];
    }
    return capacity;
  }
  // The latest comes first.
  SCREE_FUNCTION void note(int id, double energy_left) {
    int k = 0;
    while (k < kKept - 1 && stem[k] != id + 1) ++k;
    for (; k > 0; --k) {
      stem[k] = stem[k - 1];
      left[k] = left[k - 1];
    }
    stem[0] = id + 1;
    left[0] = energy_left;
  }
};

struct Block {
  int shape = 0;  // index into the Hulls
  double mass = 0, volume = 0;
  Mat3 inverse_inertia;            // in its own frame
  double max_inverse_inertia = 0;  // no less than the greatest eigenvalue of that
  double friction = 0, restitution = 0;
  std::uint64_t bump_seed = 0;
  Vec3 start;
  Strength bond;
  bool is_fixed = false;
  bool is_released = true;  // or else it is still part of the slope, and no result counts it

  Vec3 position;
  Quaternion orientation;
  Vec3 velocity;
  Vec3 angular_momentum;  // about its centre, in world axes

  Wrench load;      // from the points, over the coming step
  Wrench support;   // from lasting contacts, in the last step
  double calm = 0;  // s for which it has been slower than kRestSpeed
  bool exited = false;
  bool is_broken = false;
  bool is_supported = false;  // by points that sleep, or by the layer that they have become
  int held_by = -1;           // the fence in whose net it hangs

  double clear_for = 0;      // s before the terrain need be asked again
  Vec3 sounded_at;           // where it last looked for ground below it
  bool is_adrift = false;    // it found none there
  bool is_over_gap = false;  // since it came over a gap inside the terrain
  Vec3 adrift_at;            // where it first found none

  double slip = 0, recovery = 0;  // m, and 1/s of the ground that it last slipped on
  Vec3 sink;                      // to the surface, from the floor of its scar
  BarrierHistory strikes;

  Passage passage;
  double zones_mark = -1;  // changes with the set of zones that it is in
  Vec3 apex;               // where it first crossed a line that marks the top of the talus
  bool has_apex = false;

  // The rest comes from the case, or lasts only for a step.
  static void serialize(auto& self, const auto& visit) {
    visit("position", self.position);
    visit("orientation", self.orientation);
    visit("velocity", self.velocity);
    visit("angular_momentum", self.angular_momentum);
    visit("support", self.support);
    visit("calm", self.calm);
    visit("exited", self.exited);
    visit("sounded_at", self.sounded_at);
    visit("is_adrift", self.is_adrift, kMayBeAbsent);
    visit("is_over_gap", self.is_over_gap, kMayBeAbsent);
    visit("adrift_at", self.adrift_at, kMayBeAbsent);
    visit("held_by", self.held_by, kMayBeAbsent);
    visit("clear_for", self.clear_for, kMayBeAbsent);
    visit("slip", self.slip, kMayBeAbsent);
    visit("recovery", self.recovery, kMayBeAbsent);
    visit("sink", self.sink, kMayBeAbsent);
    visit("strikes", self.strikes, kMayBeAbsent);
    visit("passage", self.passage, kMayBeAbsent);
    visit("zones_mark", self.zones_mark, kMayBeAbsent);
    visit("apex", self.apex, kMayBeAbsent);
    visit("has_apex", self.has_apex, kMayBeAbsent);
    visit("start", self.start, kMayBeAbsent);
    visit("is_released", self.is_released, kMayBeAbsent);
    visit("is_broken", self.is_broken, kMayBeAbsent);
    visit("is_borne", self.is_supported, kMayBeAbsent);
  }

  SCREE_INLINE bool is_held() const { return held_by >= 0; }
  // Neither stepped nor felt by anything.
  SCREE_INLINE bool is_gone() const { return exited || is_broken || is_held(); }
  SCREE_INLINE bool is_sunk() const { return norm_squared(sink) > 0; }

  SCREE_INLINE Pose pose() const { return {position, rotation_matrix(orientation)}; }
  // Given the matrix of its orientation.
  SCREE_INLINE Mat3 world_inverse_inertia(const Mat3& rotation) const {
    return rotation * inverse_inertia * transpose(rotation);
  }
  SCREE_INLINE Vec3 spin(const Mat3& rotation) const {
    return rotation * (inverse_inertia * (angular_momentum * rotation));
  }
  SCREE_INLINE Mat3 world_inverse_inertia() const { return world_inverse_inertia(pose().rotation); }
  SCREE_INLINE Vec3 spin() const { return spin(pose().rotation); }
  SCREE_INLINE double kinetic(Vec3 its_spin) const {
    return 0.5 * (mass * norm_squared(velocity) + dot(its_spin, angular_momentum));
  }
  // Of its fastest point, at most.
  SCREE_INLINE double top_speed(const Hull& hull) const {
    return norm(velocity) + norm(spin()) * hull.outer_radius;
  }

  // After a step, on ground where its friction hardens or on none.
  SCREE_INLINE void slide(Vec3 way, const Ground* hardening, double dt) {
    if (hardening) {
      slip += norm(way);
      recovery = hardening->recovery;
    } else if (slip > 0) {
      slip = slip < 1e-9 ? 0 : slip * exp(-recovery * dt);
    }
  }
};

// Gaps narrower than this count as closed.
SCREE_INLINE double skin_of(const Hull& hull) { return 2e-4 * hull.inner_radius; }

}  // namespace scree::dem

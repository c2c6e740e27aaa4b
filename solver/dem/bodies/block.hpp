// A rigid block: its mass, its material and its motion.
#pragma once

#include "scree/physics/contact/ground.hpp"
#include "scree/physics/hull.hpp"
#include "scree/solver/core/records.hpp"
#include "scree/solver/core/saved_state.hpp"
#include "scree/solver/dem/bodies/scar.hpp"
#include "scree/solver/scene/block_release.hpp"

namespace scree::dem {

// It stands for the static world in place of a block's id or index.
inline constexpr int kGround = -1;

// A force, or an impulse, with its moment about the centre of mass.
struct Wrench {
  Vec3 force, torque;

  SCREE_INLINE void add(Vec3 push, Vec3 arm) {
    force += push;
    torque += cross(arm, push);
  }
  SCREE_INLINE void operator+=(const Wrench& other) {
    force += other.force, torque += other.torque;
  }
};

// The linear and angular velocity of a rigid body.
struct Twist {
  Vec3 velocity, spin;

  SCREE_INLINE Vec3 at(Vec3 arm) const { return velocity + cross(spin, arm); }
  SCREE_INLINE Twist operator-(const Twist& other) const {
    return {velocity - other.velocity, spin - other.spin};
  }
  // A bound on the speed at which the hull's outline moves.
  SCREE_INLINE double top_speed(const Hull& hull) const {
    return norm(velocity) + norm(spin) * (hull.outer_radius - hull.rounding);
  }
};

// No eigenvalue of the matrix is greater, by Gershgorin's theorem.
SCREE_INLINE double max_row_sum(const Mat3& m) {
  const auto sum = [](Vec3 row) { return fabs(row.x) + fabs(row.y) + fabs(row.z); };
  return max(max(sum(m.x), sum(m.y)), sum(m.z));
}

// A block that has been this slow for this long is taken to rock in its place.
inline constexpr double kRockingSpeed = 0.2;  // m/s
inline constexpr double kRockingTime = 2;     // s

struct Block {
  int id = 0;     // the same on all ranks
  int shape = 0;  // index into the Hulls
  double friction = 0, restitution = 0, rolling = 0;
  double mass = 0, volume = 0;
  Mat3 inverse_inertia;            // in its own frame
  double max_inverse_inertia = 0;  // a bound on the eigenvalues of that
  std::uint64_t ground_seed = 0;   // for what its run draws of the ground
  Strength bond;

  Vec3 position;
  Quaternion orientation;
  Vec3 velocity;
  Vec3 angular_momentum;  // about its centre, in world axes
  Wrench load;            // from points, water and grains, over the coming step
  Wrench contact_wrench;  // from persistent contacts, in the last step

  double rest_time = 0;     // s for which it has been slower than kRestSpeed
  double rocking_time = 0;  // s for which a polyhedron has been slower than kRockingSpeed
  bool is_fixed = false;
  bool is_released = true;  // Until then it is part of the slope, and no result counts it.
  bool exited = false, is_broken = false;
  bool is_supported = false;  // by sleeping points, or by the layer that they have become
  int held_by = -1;           // the fence in whose net it hangs

  double safe_time = 0;           // s for which it cannot touch the terrain
  double slip = 0, recovery = 0;  // m and 1/s, for slip-hardening friction
  Vec3 scar_offset;               // from the floor of its scar to the surface
  Scar scar;

  // The other members come from the case, or last only for a step.
  static void serialize(auto& self, const auto& visit) {
    visit("id", self.id, kMayBeAbsent);
    visit("position", self.position);
    visit("orientation", self.orientation);
    visit("velocity", self.velocity);
    visit("angular_momentum", self.angular_momentum);
    visit("support", self.contact_wrench);
    visit("calm", self.rest_time);
    visit("rocking_time", self.rocking_time, kMayBeAbsent);
    visit("exited", self.exited);
    visit("held_by", self.held_by);
    visit("clear_for", self.safe_time);
    visit("slip", self.slip);
    visit("recovery", self.recovery);
    visit("sink", self.scar_offset);
    visit("scar", self.scar, kMayBeAbsent);
    visit("is_released", self.is_released);
    visit("is_broken", self.is_broken);
    visit("is_borne", self.is_supported);
  }

  SCREE_INLINE bool is_rocking() const { return rocking_time > kRockingTime; }
  SCREE_INLINE bool is_held() const { return held_by >= 0; }
  // A block that is gone is not stepped, and nothing collides with it.
  SCREE_INLINE bool is_gone() const { return exited || is_broken || is_held(); }
  SCREE_INLINE bool is_sunk() const { return scar.is_open() || norm_squared(scar_offset) > 0; }
  SCREE_INLINE bool is_loaded() const {
    return norm_squared(load.force) + norm_squared(load.torque) > 0;
  }

  SCREE_INLINE Pose pose() const { return {position, rotation_matrix(orientation)}; }
  // These two take the matrix of its orientation, where the caller already has that.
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
  // A bound on the speed of its fastest point.
  SCREE_INLINE double top_speed(const Hull& hull) const {
    return norm(velocity) + norm(spin()) * hull.outer_radius;
  }

  // Slip grows on ground whose friction hardens, and decays elsewhere (Leine et al. 2014).
  SCREE_INLINE void update_slip(Vec3 way, const Ground* hardening, double dt) {
    if (hardening) {
      slip += norm(way);
      recovery = hardening->recovery;
    } else if (slip > 0) {
      slip = slip < 1e-9 ? 0 : slip * exp(-recovery * dt);
    }
  }
};

// Continuous collision detection counts a narrower gap as closed.
SCREE_INLINE double skin_of(const Hull& hull) { return 2e-4 * hull.inner_radius; }

}  // namespace scree::dem

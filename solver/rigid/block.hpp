// What a block holds.
#pragma once

#include "scree/physics/hull.hpp"
#include "scree/solver/records.hpp"

namespace scree::rigid {

// A force, or an impulse, with its moment about the centre of mass.
struct Wrench {
  Vec3 force, torque;

  SCREE_INLINE void add(Vec3 push, Vec3 arm) {
    force += push;
    torque += cross(arm, push);
  }
};

struct Block {
  int shape = 0;
  double mass = 0;
  Mat3 inverse_inertia;  // in its own frame
  double friction = 0, restitution = 0;

  Vec3 position;
  Quaternion orientation;
  Vec3 velocity;
  Vec3 angular_momentum;  // about its centre, in world axes

  Wrench load;      // from the points, over the coming step
  Wrench support;   // from lasting contacts, in the last step
  double calm = 0;  // s for which it has been slower than kRestSpeed
  bool exited = false;

  // The terrain is asked again only once the block may have come near it.
  Vec3 sounded_at;
  double sounded_distance = -kInfinity;

  // The rest comes from the case, or lasts only for a step.
  static void each_saved(auto& self, const auto& visit) {
    visit("position", self.position);
    visit("orientation", self.orientation);
    visit("velocity", self.velocity);
    visit("angular_momentum", self.angular_momentum);
    visit("support", self.support);
    visit("calm", self.calm);
    visit("exited", self.exited);
    visit("sounded_at", self.sounded_at);
    visit("sounded_distance", self.sounded_distance);
  }

  SCREE_INLINE Pose pose() const { return {position, rotation_matrix(orientation)}; }
  SCREE_INLINE Mat3 world_inverse_inertia() const {
    const Mat3 rotation = rotation_matrix(orientation);
    return rotation * inverse_inertia * transpose(rotation);
  }
  SCREE_INLINE Vec3 spin() const { return world_inverse_inertia() * angular_momentum; }
  // Of its fastest point, at most.
  SCREE_INLINE double top_speed(const Hull& hull) const {
    return norm(velocity) + norm(spin()) * hull.outer_radius;
  }
};

// Gaps narrower than this count as closed.
SCREE_INLINE double skin_of(const Hull& hull) { return 2e-4 * hull.inner_radius; }

}  // namespace scree::rigid

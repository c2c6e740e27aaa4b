// The contacts that a crowd keeps from one step to the next. They take most of its memory, so they
// are stored as floats, and no place in them is far from its own origin.
#pragma once

#include "scree/physics/single_precision.hpp"
#include "scree/solver/dem/bodies/block.hpp"

namespace scree::dem::crowd {

// A crowd leaves an overlap of this share of the inner radius alone, so that contacts persist.
inline constexpr double kSlop = 0.01;
SCREE_INLINE double slop_of(const Hull& hull) { return kSlop * hull.inner_radius; }
// A manifold is reused until its bodies have moved against each other by this many slops.
inline constexpr double kReuseSlops = 2;

// Each anchor is in the frame of its own body, and the normal is in that of b. The ground's frame
// has the world's axes, and a's CrowdState has its origin.
struct ManifoldPoint {
  Vec3f anchor_a, anchor_b, normal;
  Vec3f force;      // on a, in world axes; it warm starts the next step
  int surface = 0;  // if b is the ground: a piece of the terrain, a wall or a stem

  static void serialize(auto& self, const auto& visit) {
    visit("anchor_a", self.anchor_a);
    visit("anchor_b", self.anchor_b);
    visit("normal", self.normal);
    visit("force", self.force);
    visit("surface", self.surface);
  }
};

// It holds two blocks together, or anchors one to the ground at its centre.
struct Bond {
  Strength strength;
  Vec3 anchor_a, anchor_b;
  double yielded = 0;  // m
  Vec3 force, torque;

  static void serialize(auto& self, const auto& visit) { visit("values", self); }
};

// The contact of a block a with the ground, or of a convex part of it with one of a larger block b.
struct ContactManifold {
  static constexpr int kMaxGroundPoints = 8;

  int other = kGround;  // the id of b
  int parts = 0;        // a's part times the number of b's parts, plus b's part
  int b = kGround;      // the index of b, which the broad phase sets in each step
  int bond = -1;        // index into the bonds, if it has one
  int first_point = 0;
  short point_count = 0, point_capacity = 0;

  Vec3f axis;  // the last normal or separating axis, in the frame of b

  // The points are all that can close within `margin`, from this pose of a in the frame of b.
  float margin = 0;
  Vec3f position;
  Quaternionf orientation;

  float normal_force = 0;  // N in the last step, without impacts
  Vec3f rolling_torque;
  float overlap = 0;  // m, at the start of the last step in which it was solved

  // Most pairs stay apart, and then only the first members are touched.
  SCREE_INLINE void clear() {
    if (point_count > 0) normal_force = 0, rolling_torque = Vec3{};
    point_count = 0, margin = 0;
  }

  static void serialize(auto& self, const auto& visit) {
    visit("other", self.other);
    visit("parts", self.parts);
    visit("bond", self.bond);
    visit("point_count", self.point_count);
    visit("margin", self.margin);
    visit("position", self.position);
    visit("orientation", self.orientation);
    visit("axis", self.axis);
    visit("normal_force", self.normal_force);
    visit("rolling_torque", self.rolling_torque);
    visit("overlap", self.overlap);
  }
};

}  // namespace scree::dem::crowd

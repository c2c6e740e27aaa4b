// The state of a grain, and the fixed-point numbers in which its loads are summed.
#pragma once

#include <cstdint>

#include "scree/physics/rotation.hpp"
#include "scree/solver/core/saved_state.hpp"

namespace scree::grains {

// The pair kernel relies on this order.
enum class State : std::int16_t { kAwake, kAsleep, kGone };

// This is either a grain, as the sphere of equal volume, or one pebble of a clump. It holds all
// that a contact reads, and is what a ghost copies.
struct Sphere {
  Vec3 position;
  double radius = 0;
  Vec3 velocity;
  double mass = 0;  // kg, of the whole grain
  Vec3 spin;
  double water = 0;  // m3, on the whole grain
  int id = 0;        // the grain's number times Parameters::max_pebbles, plus the pebble's
  std::int16_t population = 0;
  State state = State::kAwake;

  SCREE_INLINE bool is_awake() const { return state == State::kAwake; }
  SCREE_INLINE bool is_gone() const { return state == State::kGone; }
  SCREE_INLINE double volume() const { return 4 * kPi / 3 * radius * square(radius); }
};

// The state of a grain that no contact reads.
struct GrainExtras {
  Quaternion orientation;        // of a clump
  double exposure = 1;           // the share of the wind that reaches it
  Vec3 residual_force;           // N, a running mean of the unbalanced force on a sleeper
  Vec3 flow_force, flow_torque;  // of a continuum, over its present step
  Vec3 free_velocity;            // at the end of that step, if the grain touched nothing
  Vec3 water_reaction;           // as a SubgridBody has it
};

// A whole grain, as it is placed, migrated and saved.
struct Grain {
  Sphere sphere;
  GrainExtras extras;

  static void serialize(auto& self, const auto& visit) {
    visit("position", self.sphere.position);
    visit("radius", self.sphere.radius);
    visit("velocity", self.sphere.velocity);
    visit("mass", self.sphere.mass);
    visit("spin", self.sphere.spin);
    visit("water", self.sphere.water);
    visit("id", self.sphere.id);
    visit("lot", self.sphere.population);
    visit("orientation", self.extras.orientation);
    visit("exposure", self.extras.exposure);
    visit("unrest", self.extras.residual_force);
    visit("flow_force", self.extras.flow_force, kMayBeAbsent);
    visit("free_velocity", self.extras.free_velocity, kMayBeAbsent);
    visit("water_reaction", self.extras.water_reaction, kMayBeAbsent);
  }
};

// A vector in fixed point. Sums of integers have the same bits in any order, and so on any number
// of threads and ranks.
struct FixedVec3 {
  std::int64_t x = 0, y = 0, z = 0;

  SCREE_INLINE FixedVec3 operator-() const { return {-x, -y, -z}; }
};

// Converts to and from fixed point. The unit's size is a power of two, so scaling rounds nothing.
struct FixedPoint {
  double size = 1, inverse = 1;

  SCREE_INLINE std::int64_t count(double value) const {
    return static_cast<std::int64_t>(inverse * value);
  }
  SCREE_INLINE FixedVec3 count(Vec3 v) const { return {count(v.x), count(v.y), count(v.z)}; }
  SCREE_INLINE double value(std::int64_t quanta) const {
    return size * static_cast<double>(quanta);
  }
  SCREE_INLINE Vec3 value(const FixedVec3& q) const { return {value(q.x), value(q.y), value(q.z)}; }
};

// The force and the torque on a sphere or a block in one step.
struct FixedWrench {
  FixedVec3 force, torque;
};

}  // namespace scree::grains

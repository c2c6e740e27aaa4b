// What a grain holds.
#pragma once

#include <cstdint>

#include "scree/physics/rotation.hpp"

namespace scree::grains {

// In the order of how little they are stepped.
enum class State : std::int16_t { kAwake, kAsleep, kGone };

// A grain as the sphere of equal volume, or one sphere of a clump. It is all that a contact reads.
struct Sphere {
  Vec3 position;
  double radius = 0;
  Vec3 velocity;
  double mass = 0;  // of the whole grain
  Vec3 spin;
  double water = 0;  // m3, on the whole grain
  int id = 0;        // the grain's number times Rules::max_pebbles, plus the sphere's
  std::int16_t population = 0;
  State state = State::kAwake;

  SCREE_INLINE bool is_awake() const { return state == State::kAwake; }
  SCREE_INLINE bool is_gone() const { return state == State::kGone; }
  SCREE_INLINE double volume() const { return 4 * kPi / 3 * radius * square(radius); }
};

// The rest of a grain.
struct GrainExtras {
  Quaternion orientation;  // of a clump
  double exposure = 1;     // to the wind
  Vec3 residual_force;     // N that are left over on a sleeper, as a running mean
};

// As it is placed, moved between ranks and saved.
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
  }
};

// A vector in whole quanta. Their sums have the same bits in any order, and so on any number of
// threads and ranks.
struct FixedVec3 {
  std::int64_t x = 0, y = 0, z = 0;

  SCREE_INLINE FixedVec3 operator-() const { return {-x, -y, -z}; }
};

// A power of two, so that scaling by it rounds nothing.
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

// On a sphere or a block, in one step.
struct FixedWrench {
  FixedVec3 force, torque;
};

}  // namespace scree::grains

// The state of a block that is in soil with a `strength`.
#pragma once

#include "scree/physics/vector.hpp"

namespace scree::dem {

// What a survey would find of a scar.
struct ScarMark {
  double start_time = 0;
  double kinetic = 0;   // J, at the start
  double absorbed = 0;  // J
  double depth = 0;     // m
  Vec3 deepest;
  Vec3 heading;                              // along the surface
  double from = kInfinity, to = -kInfinity;  // m along the heading
};

// It holds only doubles, so that it can be saved whole.
struct Scar {
  // A block is seated on the floor of its scar once it has been this slow for this long.
  static constexpr double kSeatingSpeed = 0.1;    // m/s
  static constexpr double kSeatingTime = 0.05;    // s
  static constexpr double kUnseatingSpeed = 0.3;  // m/s

  Vec3 normal;           // of the terrain; it is zero while the block is not in such soil
  double max_step = 0;   // s, that resolves the penetration
  double rms_slope = 0;  // of the undulation
  Vec3 phase;            // m by which the undulation is shifted under the block
  double datum = 0;      // m, the height of the undulation that lies on the terrain
  double elastic = 0;    // J, the most that the soil can still give back
  double slow_time = 0;  // s
  double rim_slope = 0;  // which holds a seated block
  ScarMark mark;

  SCREE_INLINE bool is_open() const { return norm_squared(normal) > 0; }
  SCREE_INLINE bool is_seated() const { return slow_time >= kSeatingTime; }
  SCREE_INLINE bool is_ploughed() const { return is_open() && !is_seated(); }
  // Position correction is no force, so the soil cannot resist it, and it must not press a block
  // in.
  SCREE_INLINE Vec3 allowed(Vec3 shift) const {
    return is_ploughed() ? shift - min(dot(shift, normal), 0.0) * normal : shift;
  }
};

}  // namespace scree::dem

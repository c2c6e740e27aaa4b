// The events on a block's way, from which the hazard results are made.
#pragma once

#include <cstdint>

#include "scree/physics/vector.hpp"

namespace scree {

// A block's motion at one time.
struct MotionState {
  double time = 0;
  Vec3 position, velocity;
  double spin = 0;     // rad/s
  double kinetic = 0;  // J, of travel and spin
};

enum class EventKind {
  kSample,    // a row of the trajectory is due
  kImpact,    // on the block `index`, or on the terrain, a wall or a medium if that is negative
  kStrike,    // on the stem `index`
  kScar,      // it has left a scar in soil, or come to rest in it
  kPassage,   // it has left the map's cell `index`
  kCrossing,  // of the line `index`
  kArrival,   // it is in the zone `index`; may be told more than once
  kBirth,     // it has broken from the block `index`
  kLoad,      // on the stem or fence `index`, as the map's features number them
};

// What happens at a line or a stem. A block is adrift if it has no ground below it.
enum class Outcome { kPassed, kOver, kHeld, kBroke, kAdrift };

// What can load a block and take a strike from it. Anything else is rigid.
enum class Medium : std::uint8_t { kSoil, kWater, kGrains, kRigid };
inline constexpr int kMediumCount = static_cast<int>(Medium::kRigid);

struct Event {
  EventKind kind = EventKind::kSample;
  int block = 0, index = 0;
  Outcome outcome = Outcome::kPassed;  // at a line or a stem
  bool is_first = false;               // of its strikes on that stem, or of that block's pieces
  bool is_released = true;
  Medium medium = Medium::kRigid;  // of an impact
  // The motion just before. A passage gives only the greatest speed, energy and height in its cell.
  MotionState moment;
  double speed = 0;
  double height = 0;  // m, of the centre, plumb above the ground; not finite with none below

  double absorbed = 0;    // J, by an impact, a stem or a fence
  double approach = 0;    // m/s, of the point that hits, along the normal
  Vec3 point;             // that hits
  Vec3 spot, heading;     // in the block's frame: that point, and the velocity of what hits it
  double peak_force = 0;  // N, of an impact on a medium
  Vec3 spin;              // rad/s, of a sample

  double station = 0;        // m along the line
  double top_height = 0;     // m, plumb, of the block's highest point
  double normal_height = 0;  // m from the centre to the nearest ground

  // Of a scar, whose depth is `height` and whose length is `station`.
  double duration = 0;       // s
  double kinetic_after = 0;  // J
};

}  // namespace scree

// What a simulation reports about itself, in the user's coordinates.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>

#include "scree/physics/plan.hpp"
#include "scree/physics/rotation.hpp"

namespace scree {

struct BlockRelease;

// A broken block lives on as its pieces.
enum class Fate { kMoving, kStopped, kExited, kBroken };

struct BlockRecord {
  int id = 0;
  Fate fate = Fate::kMoving;
  double mass = 0, volume = 0;
  Vec3 position;
  Quaternion orientation;
  Vec3 velocity, spin;
  double kinetic = 0;  // J, of travel and spin
  double height = 0;   // m, plumb above the terrain or a closed floor; NaN with neither below
  Vec3 start;
  std::optional<Vec3> apex;  // of the talus, if it has stopped well below and beyond that
  int held_by = -1;          // the line whose fence has stopped it
  bool is_released = true;
  std::shared_ptr<const BlockRelease> release;  // with its damage as it stands
  double damage = 0;                            // the most, over the threshold of fracture
  // Where it fell or stuck in a gap inside the terrain, so that the rest of its way is unknown.
  std::optional<Vec3> lost_at;
  Vec3 impulse;          // N s, that points, water and grains have given it
  Vec3 angular_impulse;  // N m s, likewise, about its centre of mass

  bool is_present() const { return fate == Fate::kMoving || fate == Fate::kStopped; }
  // Whether the results count it.
  bool counts() const { return is_released && fate != Fate::kBroken; }
  double run_out() const { return norm(plan(position - start)); }
  // Over a shorter distance, an angle would reflect the block's size rather than the slope.
  bool is_far_from(Vec3 top) const { return norm(plan(position - top)) > 10 * std::cbrt(volume); }
  // The reach angle (Heim, 1932) is taken from the start, and the shadow angle (Evans and Hungr,
  // 1993) from the apex of the talus. Both are in degrees below the horizontal, or NaN.
  double reach_angle() const { return angle_from(start); }
  double shadow_angle() const { return apex ? angle_from(*apex) : NAN; }
  double angle_from(Vec3 top) const {
    const double way = norm(plan(position - top));
    return way > 0 ? atan((top.z - position.z) / way) / radians(1) : NAN;
  }
};

// Sums over the runs of an ensemble that are done.
struct RunTotals {
  std::int64_t runs = 0, steps = 0, point_steps = 0;
  double longest = 0;  // s
  std::int64_t stopped = 0, exited = 0, moving = 0;
  std::int64_t lost = 0;  // of those, in gaps inside the terrain
  std::int64_t stems_struck = 0, stems_broken = 0;

  std::int64_t released() const { return stopped + exited + moving; }
};

// Sums over all free matter that has not exited, in kg, J, kg m/s and kg m2/s.
struct Totals {
  double mass = 0;
  double kinetic = 0;
  double potential = 0;  // of gravity, zero at the case's origin
  double elastic = 0;    // stored in the points
  Vec3 momentum;
  Vec3 angular_momentum;   // about the case's origin
  double exited_mass = 0;  // of those that have

  SCREE_INLINE void operator+=(const Totals& other) {
    mass += other.mass;
    kinetic += other.kinetic;
    potential += other.potential;
    elastic += other.elastic;
    momentum += other.momentum;
    angular_momentum += other.angular_momentum;
    exited_mass += other.exited_mass;
  }
};

// Over all ranks.
struct CrowdStats {
  std::int64_t steps = 0;        // in which any block was awake
  std::int64_t block_steps = 0;  // the blocks that were awake, summed over those
  // The deepest now, over the smaller block's size: the cube root of its volume.
  double overlap = 0;
};

}  // namespace scree

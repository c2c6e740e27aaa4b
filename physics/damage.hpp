// Damage that impacts leave in a block, after Clifton's fracture maps (2005). It is energy for a
// unit of area, in J/m2. The initial values are the case file's defaults.
#pragma once

#include "scree/physics/noise.hpp"
#include "scree/physics/segment.hpp"

namespace scree {

// What one impact has left, in the block's frame.
struct ImpactDamage {
  Vec3 point;
  Vec3 lean;  // m; the damage is whole from the point to this far from it
  double radius = 0, amount = 0, time = 0;
  double seed = 0;  // of its noise: a whole number
};

struct FractureLaw {
  // It never breaks if the last is 0.
  double dent = 0, crack = 0, fracture = 0;
  double radius = 0.5;          // m, over which a blow spreads
  double noise = 0;             // the share by which that varies with the direction
  double lean = 0.5;            // of the radius
  double recovery = kInfinity;  // s, in which damage falls to 1/e
  std::int64_t pieces = 8;
  double smallest = 0;  // m3; a smaller block takes damage, but stays whole

  SCREE_INLINE bool takes_damage() const { return fracture > 0; }
  // A blow under this would have to come a thousand times to matter, and is not kept.
  SCREE_INLINE double least_blow() const { return 1e-3 * fracture; }

  // The block takes half of what the impact absorbs, and what it hits takes the rest. The weight
  // in share_at() has a mean of a third over the disc.
  SCREE_INLINE ImpactDamage blow(Vec3 point, Vec3 heading, double absorbed, double volume) const {
    const double within = min(radius, pow(volume, 1.0 / 3));
    return {point, lean * within * heading, within, 0.5 * absorbed / (kPi * square(within) / 3)};
  }

  SCREE_INLINE double reach_of(const ImpactDamage& blow) const {
    return norm(blow.lean) + (1 + noise) * blow.radius;
  }
  SCREE_FUNCTION double share_at(const ImpactDamage& blow, Vec3 place) const {
    if (norm_squared(place - blow.point) >= square(reach_of(blow))) return 0;
    const Segment core{blow.point, blow.point + blow.lean};
    const Vec3 way = place - (norm_squared(blow.lean) > 0 ? core.nearest(place) : blow.point);
    double within = blow.radius;
    if (noise > 0) {
      const Vec3 turn = 3 * unit(way);
      within *= 1 + noise * value_noise({turn.x + 0.6 * turn.z, turn.y - 0.8 * turn.z},
                                        static_cast<std::uint64_t>(blow.seed))
                                .value;
    }
    return square(max(1 - norm_squared(way) / square(within), 0.0));
  }
  SCREE_INLINE double left_after(double time) const { return exp(-time / recovery); }
};

}  // namespace scree

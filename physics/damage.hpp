// The damage that impacts leave in a block, after the fracture maps of Clifton (2005). Damage is
// energy per unit area, in J/m2. The initial values are the case file's defaults.
#pragma once

#include "scree/physics/noise.hpp"
#include "scree/physics/segment.hpp"

namespace scree {

// The damage that one impact, or blow, has left. Positions are in the block's frame.
struct ImpactDamage {
  Vec3 point;
  Vec3 lean;  // m; the damage is greatest along this segment from the point
  double radius = 0, amount = 0, time = 0;
  double seed = 0;  // a whole number that seeds its noise
};

struct FractureLaw {
  // Thresholds of damage, in J/m2. A block whose `fracture` is 0 never breaks.
  double dent = 0, crack = 0, fracture = 0;
  double radius = 0.5;          // m, over which a blow spreads
  double noise = 0;             // the share by which the radius varies with direction
  double lean = 0.5;            // as a share of the radius
  double recovery = kInfinity;  // s, in which damage falls to 1/e
  std::int64_t pieces = 8;
  double smallest = 0;  // m3; a smaller block takes damage, but stays whole

  SCREE_INLINE bool takes_damage() const { return fracture > 0; }
  // A weaker blow would have to come a thousand times to matter, so it is not stored.
  SCREE_INLINE double least_blow() const { return 1e-3 * fracture; }

  // The block takes half of the energy that the impact absorbs. That is spread over a disc, on
  // which the weight of share_at() has a mean of one third.
  SCREE_INLINE ImpactDamage blow(Vec3 point, Vec3 heading, double absorbed, double volume) const {
    const double within = min(radius, pow(volume, 1.0 / 3));
    return {point, lean * within * heading, within, 0.5 * absorbed / (kPi * square(within) / 3)};
  }

  SCREE_INLINE double reach_of(const ImpactDamage& blow) const {
    return norm(blow.lean) + (1 + noise) * blow.radius;
  }
  // The share of the blow's damage at a place. It falls off as (1 - d^2 / r^2)^2 with distance.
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

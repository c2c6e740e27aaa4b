// What changes slowly, and so is looked at seldom but for all grains, asleep or not: how the water
// spreads, who is sheltered, and whether a sleeper is still held up.
#pragma once

#include "scree/solver/dem/spheres/body_forces.hpp"
#include "scree/solver/dem/spheres/sleep.hpp"
#include "scree/solver/dem/spheres/verlet_list.hpp"

namespace scree::grains {

inline constexpr int kSlowUpdateSteps = 4 * kReviewSteps;

// Of a sphere, in quanta.
struct SlowSums {
  FixedVec3 force;
  std::int64_t pressed;  // the sizes of the forces
  std::int64_t water, cover;
};

// For the time since the last one.
struct SlowRates {
  double moisture_exchange;  // of the difference in moisture, which passes each contact
  double averaging;  // of a force, in the running mean. That lets waves pass, but no lasting load
};

// `sums` is a buffer.
void slow_update(const Space& space, const StoreView& store, const VerletView& pairs,
                 const WallsView& walls, const BodyForceView& field, const SleepTiles& tiles,
                 const SlowRates& rates, double time, Array<SlowSums>& sums);

}  // namespace scree::grains

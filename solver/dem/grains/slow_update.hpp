// Updates what changes slowly: how water spreads between grains, how they shelter each other from
// the wind, and whether a sleeper is still in balance. It runs seldom, but for sleepers too.
#pragma once

#include "scree/solver/dem/grains/body_forces.hpp"
#include "scree/solver/dem/grains/sleep.hpp"
#include "scree/solver/dem/grains/verlet_list.hpp"

namespace scree::grains {

inline constexpr int kSlowUpdateSteps = 4 * kReviewSteps;

// The sums over one sphere's contacts, in fixed point.
struct SlowSums {
  FixedVec3 force;
  std::int64_t pressed;  // the sum of the forces' magnitudes
  std::int64_t water, cover;
};

// Both are shares, for the time since the last slow update.
struct SlowRates {
  double moisture_exchange;  // of the difference in moisture, which passes each contact
  double averaging;          // of the new force in the running mean, which ignores passing waves
};

// `sums` is a buffer that the caller keeps, so that nothing is allocated in a step.
void slow_update(const Space& space, const StoreView& store, const VerletView& pairs,
                 const WallsView& walls, const BodyForceView& field, const SleepTiles& tiles,
                 const SlowRates& rates, double time, Array<SlowSums>& sums);

}  // namespace scree::grains

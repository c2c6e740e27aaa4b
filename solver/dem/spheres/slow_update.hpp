// What changes slowly, and so is looked at seldom but for all grains, asleep or not: how the water
// spreads, who is sheltered, and whether a sleeper is still held up.
#pragma once

#include "scree/solver/dem/spheres/body_forces.hpp"
#include "scree/solver/dem/spheres/sleep.hpp"
#include "scree/solver/dem/spheres/verlet_list.hpp"

namespace scree::grains {

inline constexpr int kSlowUpdateSteps = 4 * kReviewSteps;

class SlowUpdate {
 public:
  // For the time since the last one.
  struct Rates {
    double moisture_exchange;  // of the difference in moisture, which passes each contact
    double averaging;  // of a force, in the running mean. That lets waves pass, but no lasting load
  };

  void run(const Space& space, const StoreView& store, const VerletView& pairs,
           const WallsView& walls, const BodyForceView& field, const SleepTiles& tiles,
           const Rates& rates, double time);

  // Of a sphere, in quanta.
  struct SlowSums {
    FixedVec3 force;
    std::int64_t pressed;  // the sizes of the forces
    std::int64_t water, cover;
  };

 private:
  Array<SlowSums> sums_;
};

}  // namespace scree::grains

// What changes slowly, and so is looked at seldom but for all grains, asleep or not: how the water
// spreads, who is sheltered, and whether a sleeper is still held up.
#pragma once

#include "scree/solver/dem/spheres/pairs.hpp"
#include "scree/solver/dem/spheres/sleep.hpp"
#include "scree/solver/dem/spheres/weather.hpp"

namespace scree::grains {

inline constexpr int kAuditSteps = 4 * kReviewSteps;

class Audit {
 public:
  // For the time since the last one.
  struct Shares {
    double soaked;  // of the difference in moisture, which passes each contact
    double heeded;  // of a force, in the running mean. That lets waves pass, but no lasting load
  };

  void carry_out(const Space& space, const StoreView& store, const PairsView& pairs,
                 const WallsView& walls, const Climate& climate, const Tiles& tiles,
                 const Shares& shares, double time);

  // Of a sphere, in quanta.
  struct Account {
    Quanta force;
    std::int64_t pressed;  // the sizes of the forces
    std::int64_t water, cover;
  };

 private:
  Array<Account> accounts_;
};

}  // namespace scree::grains

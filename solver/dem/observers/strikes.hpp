// Finds a block's strikes on soil, water and grains in the loads that those put on it.
//
// A pulse begins when a medium loads a block that has been clear of it, so a block that lies or
// travels in a flow has none. It ends when the block is clear again, or is no longer slowed. It is
// a strike if it has taken a real share of the block's speed.
#pragma once

#include "scree/solver/dem/observers/block_set.hpp"

namespace scree::dem {

class Strikes {
 public:
  // Takes in the loads over the coming step, and appends an impact to the set's events for each
  // strike that has ended. `gravity` is the apparent one.
  void follow(const Space& space, BlockSet& set, Vec3 gravity, double time, double dt);
  // Ends the pulses that are under way.
  void conclude(const Space& space, BlockSet& set) { follow(space, set, {}, kInfinity, 0); }

 private:
  EventBuffer events_;
};

}  // namespace scree::dem

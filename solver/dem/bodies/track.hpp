// What the observers remember about a block. They are kept apart from it, since the contact solver
// needs none of this.
#pragma once

#include "scree/physics/vector.hpp"
#include "scree/solver/core/saved_state.hpp"

namespace scree::dem {

// The greatest values so far in the map's cell that the block is in. They are negative at first.
struct Passage {
  double kinetic = -1, speed = -1, height = -kInfinity;
  Vec3 probed_at;  // where the height was last measured
};

struct Track {
  Vec3 start;
  Passage passage;
  double zones_hash = -1;  // of the set of zones that the block is in
  Vec3 apex;               // where it first crossed a line that marks the top of the talus
  Vec3 probed_at;          // where it last looked for ground below it
  Vec3 adrift_at;          // where it first found none
  Vec3 impulse;            // N s, that points, water and grains have given it
  Vec3 angular_impulse;    // N m s, likewise, about its centre
  bool has_apex = false;
  bool is_adrift = false;    // There is no ground below it.
  bool is_over_gap = false;  // It is adrift over a gap inside the terrain.

  static void serialize(auto& self, const auto& visit) {
    visit("start", self.start);
    visit("passage", self.passage);
    visit("zones_mark", self.zones_hash);
    visit("apex", self.apex);
    visit("has_apex", self.has_apex);
    visit("sounded_at", self.probed_at);
    visit("is_adrift", self.is_adrift, kMayBeAbsent);
    visit("is_over_gap", self.is_over_gap, kMayBeAbsent);
    visit("adrift_at", self.adrift_at, kMayBeAbsent);
    visit("impulse", self.impulse, kMayBeAbsent);
    visit("angular_impulse", self.angular_impulse, kMayBeAbsent);
  }
};

// The stems and fences that a block has struck most recently, and the energy that each could then
// still absorb. MapFeatures numbers them.
struct BarrierHistory {
  static constexpr int kKept = 32;
  double barrier[kKept] = {};  // the number plus 1, or 0 for none
  double left[kKept] = {};     // J

  static void serialize(auto& self, const auto& visit) { visit("strikes", self); }

  SCREE_INLINE double left_in(int number, double capacity) const {
    for (int k = 0; k < kKept && barrier[k] > 0; ++k) {
      if (barrier[k] == number + 1) return left[k];
    }
    return capacity;
  }
  // Moves the barrier to the front, and so drops the least recent one if there is no room.
  SCREE_FUNCTION void note(int number, double energy_left) {
    int k = 0;
    while (k < kKept - 1 && barrier[k] != number + 1) ++k;
    for (; k > 0; --k) {
      barrier[k] = barrier[k - 1];
      left[k] = left[k - 1];
    }
    barrier[0] = number + 1;
    left[0] = energy_left;
  }
};

}  // namespace scree::dem

// The impulses that a block has had from static surfaces, in the last step in which it moved. A
// block that sleeps keeps them, and so still weighs on what bears it. Only probes need them.
#pragma once

#include "scree/solver/dem/bodies/block.hpp"

namespace scree::dem {

// A static surface is a piece of the terrain, which count from 0, or one of these. The fences count
// down from the last, in the order of the lines.
inline constexpr int kSlipWall = -1, kStickWall = -2, kStem = -3, kFixedBlock = -4,
                     kFirstFence = -5;

// It holds only doubles, so that it can be saved whole.
struct Reactions {
  // With more than the first number, one is added to the nearest on its surface. That keeps the
  // sums of force and moment, and leaves room for further surfaces.
  static constexpr int kKeptApart = 8, kCapacity = 12;

  struct Reaction {
    double surface = 0;
    Vec3 place;      // on the surface
    Wrench impulse;  // on the block, with its moment about that place
  };

  double dt = 0, count = 0;
  Reaction items[kCapacity] = {};

  static void serialize(auto& self, const auto& visit) { visit("reactions", self, kMayBeAbsent); }

  SCREE_INLINE void begin_step(double length) { dt = length, count = 0; }

  // The impulse's moment is about `centre`.
  SCREE_OUTLINED void add(int surface, Vec3 place, const Wrench& impulse, Vec3 centre) {
    if (impulse.force == Vec3{} && impulse.torque == Vec3{}) return;
    int slot = static_cast<int>(count);
    double nearest = kInfinity;
    for (int n = 0; count >= kKeptApart && n < count; ++n) {
      const double distance = norm_squared(items[n].place - place);
      if (items[n].surface == surface && distance < nearest) nearest = distance, slot = n;
    }
    slot = min(slot, kCapacity - 1);
    if (slot == count) items[slot] = {1.0 * surface, place, {}}, ++count;
    items[slot].impulse.add(impulse.force, centre - items[slot].place);
    items[slot].impulse.torque += impulse.torque;
  }
};

}  // namespace scree::dem

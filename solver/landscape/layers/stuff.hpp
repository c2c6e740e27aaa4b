// What the land is made of.
#pragma once

#include <cstdint>

#include "scree/physics/portable.hpp"

namespace scree::land {

// Weak rock is a second bedrock, for strata. The values are stored in checkpoints and results.
enum class Stuff : std::uint8_t { kBedrock, kWeak, kRocks, kSand, kWater, kAir };
inline constexpr int kSolids = 4, kStuffs = 6;
inline constexpr const char* kStuffNames[] = {"bedrock", "weak", "rocks", "sand", "water", "air"};

SCREE_INLINE constexpr int index_of(Stuff stuff) { return static_cast<int>(stuff); }
SCREE_INLINE constexpr bool is_firm(Stuff stuff) { return stuff <= Stuff::kWeak; }
SCREE_INLINE constexpr bool is_solid(Stuff stuff) { return stuff <= Stuff::kSand; }
SCREE_INLINE constexpr bool is_loose(Stuff stuff) { return is_solid(stuff) && !is_firm(stuff); }

// A number for each solid.
struct BySolid {
  double of[kSolids] = {};

  SCREE_INLINE double& operator[](Stuff stuff) { return of[index_of(stuff)]; }
  SCREE_INLINE double operator[](Stuff stuff) const { return of[index_of(stuff)]; }
  SCREE_INLINE double sum() const { return of[0] + of[1] + of[2] + of[3]; }
  SCREE_INLINE Stuff greatest() const {
    int best = 0;
    for (int s = 1; s < kSolids; ++s) best = of[s] > of[best] ? s : best;
    return static_cast<Stuff>(best);
  }
};

}  // namespace scree::land

// A cube of rocks in contact that repeats without a seam (Peytavie et al. 2009).
#pragma once

#include <cstdint>

#include "scree/solver/geometry/shape.hpp"

namespace scree::landscape {

// Where two rocks touch. The other lies in the tile that is `shift` away.
struct RockContact {
  int rock, other;
  Vec3 shift, point;
};

// Its lengths are in rocks: a rock and the pores around it have a volume of 1 on average.
struct RockTile {
  double side = 0;
  std::vector<Vec3> centres;            // of mass
  std::vector<ConvexPolyhedron> rocks;  // about those
  std::vector<RockContact> contacts;
  double packing = 0;  // the share that is solid
};

// Rocks that are not weathered fill the tile, as jointed bedrock does.
RockTile make_rock_tile(std::uint64_t seed, bool is_weathered = true);

}  // namespace scree::landscape

// A broad phase on the host, for a few blocks or for a check at the start. Crowds use a BVH.
#pragma once

#include <vector>

#include "scree/physics/vector.hpp"

namespace scree::dem {

struct Sphere {
  Vec3 centre;
  double radius;
  int id;
};

struct BlockPair {
  int first, second;
};

// Finds the spheres that overlap, by sweeping along the axis on which they are most spread out. The
// lower id of each pair comes first.
void sweep_and_prune(std::vector<Sphere>& spheres, std::vector<BlockPair>& pairs);

}  // namespace scree::dem

// Sweep and prune: the broad phase of islands, and of the check for overlap at the start. It runs
// on the host. Crowds use a BVH instead.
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

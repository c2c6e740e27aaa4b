// Which of some spheres meet, found on the host.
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

// Sweeps along the axis on which they are most spread out. The lower id comes first.
void find_pairs(std::vector<Sphere>& spheres, std::vector<BlockPair>& pairs);

}  // namespace scree::dem

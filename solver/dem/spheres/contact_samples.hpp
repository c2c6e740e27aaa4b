// All the contacts as they stand, for results.
#pragma once

#include "scree/solver/dem/spheres/verlet_list.hpp"
#include "scree/solver/dem/spheres/wall_law.hpp"

namespace scree::grains {

// In place of the second sphere.
inline constexpr int kFixedWall = -1, kFreeBlock = -2;

struct ContactSample {
  int first, second;
  bool is_bridged;
  Vec3 normal, force;  // on the first
  double overlap, energy;
  double arm, other_arm;  // from the point to either centre
};

// Those in which one of this rank's own spheres takes part. It changes nothing.
std::vector<ContactSample> sample_contacts(const Space& space, const StoreView& store,
                                           const VerletView& pairs, const WallsView& walls);

}  // namespace scree::grains

// Finds which of a rank's items the other ranks need as ghosts.
#pragma once

#include "scree/physics/vector.hpp"
#include "scree/solver/parallel/communicator.hpp"

namespace scree {

// Collective. Returns, for each rank, the items of this rank whose extent may meet the reach of
// one of that rank's items, in rising order. It misses none, but may list some more.
//
// There is an extent and a reach for each item, and either may be empty. Space repeats after
// `period` along x and y, where that is not zero. The search assumes nothing of the partition, so
// items may have drifted from where they were assigned.
std::vector<std::vector<int>> find_ghosts(const Communicator& ranks, std::span<const Box> extents,
                                          std::span<const Box> reaches, Vec3 period = {});

}  // namespace scree

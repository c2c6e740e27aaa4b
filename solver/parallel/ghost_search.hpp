// Finds which of a rank's items the other ranks need as ghosts.
#pragma once

#include "scree/physics/vector.hpp"
#include "scree/solver/parallel/communicator.hpp"

namespace scree {

class GhostSearch {
 public:
  explicit GhostSearch(const Communicator& ranks) : ranks_(ranks) {}

  // Collective. Returns, for each rank, the items of this rank whose extent may meet one of that
  // rank's reaches, in rising order. It misses none, but may list some more.
  //
  // Any extent or reach may be empty. Space repeats after `period` along x and y, where that is not
  // zero. The search assumes nothing of the partition, so items may have drifted from where they
  // were assigned.
  std::vector<std::vector<int>> find(std::span<const Box> extents, std::span<const Box> reaches,
                                     Vec3 period = {});

 private:
  void update_bounds(const Box& own);

  const Communicator& ranks_;
  std::vector<Box> bounds_;  // of each rank's extents, with a margin, so that they seldom change
};

}  // namespace scree

// The tiles of nodes that several ranks hold, and the sums over them.
#pragma once

#include "scree/solver/device.hpp"
#include "scree/solver/mpm/quad.hpp"
#include "scree/solver/mpm/tile.hpp"
#include "scree/solver/parallel/partition.hpp"

namespace scree::mpm {

class Halo {
 public:
  // Collective. Finds which of this rank's tiles other ranks hold too.
  void connect(std::span<const Tile> tiles, Spacing spacing, const Partition& partition,
               const Ranks& ranks);

  // Collective. Gives every copy of a node the sum of all its copies.
  void add_copies(const Space& space, const Array<Quad>& nodes);

  // True on exactly one of the ranks that hold the tile.
  bool owns(int tile) const { return owned_[tile]; }

 private:
  Mirrored<int> shared_;
  Mirrored<Quad> buffer_;
  std::vector<bool> owned_;
  std::unique_ptr<SharedSum> sum_;
};

}  // namespace scree::mpm

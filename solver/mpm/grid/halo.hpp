// The tiles of nodes that several ranks hold, and the sums over them.
#pragma once

#include "scree/solver/core/device.hpp"
#include "scree/solver/mpm/grid/quad.hpp"
#include "scree/solver/mpm/points/tile.hpp"
#include "scree/solver/parallel/partition.hpp"

namespace scree::mpm {

// One or two arrays of nodes, which travel in one message.
struct NodeFields {
  Array<Quad> first, second;
  int count = 1;

  SCREE_INLINE Quad* tile(int field, int index) const {
    return &(field == 0 ? first : second)(index * kTileNodes);
  }
};

struct SharedTile {
  int tile;
  int slot;                // in what this rank offers
  int first_copy, copies;  // in what it fetches from the other holders, by rank
  int copies_before;       // of those, from lower ranks
};

// Each holder of a tile fetches the others' copies, so a sum takes one round of messages.
class Halo {
 public:
  // Collective. Finds which of this rank's tiles other ranks hold too.
  void connect(std::span<const Tile> tiles, const Partition& partition, const Communicator& ranks);

  // Collective. Gives every copy of a node the sum of all its copies, with the same bits. Between
  // the two halves, other tiles may be worked on.
  void begin_sum(const Space& space, const NodeFields& fields);
  void end_sum(const Space& space, const NodeFields& fields);
  void add_copies(const Space& space, const NodeFields& fields) {
    begin_sum(space, fields);
    end_sum(space, fields);
  }

  // True on exactly one of the ranks that hold the tile.
  bool owns(int tile) const { return owned_[tile]; }

 private:
  DualArray<SharedTile> shared_;
  int slots_ = 0, copies_ = 0;
  DualArray<Quad> offered_, fetched_;
  std::vector<bool> owned_;
  std::unique_ptr<StarForest> fetch_;
};

}  // namespace scree::mpm

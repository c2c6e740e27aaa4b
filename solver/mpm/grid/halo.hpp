// The tiles of nodes that several ranks hold, and the sums over them.
#pragma once

#include "scree/solver/core/algorithms.hpp"
#include "scree/solver/mpm/grid/vec4.hpp"
#include "scree/solver/mpm/points/tile.hpp"
#include "scree/solver/parallel/halo_exchange.hpp"
#include "scree/solver/parallel/partition.hpp"

namespace scree::mpm {

// One or two arrays of nodes, which travel in one message.
struct NodeFields {
  Array<Vec4> first, second;
  int count = 1;

  // A tile's values are its nodes in the first array, and then those in the second.
  SCREE_INLINE Vec4& value(int tile, int k) const {
    return (k < kTileNodes ? first : second)(tile * kTileNodes + k % kTileNodes);
  }
};

// Each holder of a tile fetches the others' copies, so a sum takes one round of messages.
class Halo {
 public:
  // Collective. Finds which of this rank's tiles other ranks hold too. If each has a body, they
  // must also agree in that.
  void connect(const Space& space, const Array<Tile>& tiles, GridGeometry spacing,
               const Partition& partition, const Communicator& ranks, const int* bodies = nullptr);

  // Collective. Gives every copy of a node the sum of all its copies, with the same bits. Between
  // the two halves, other tiles may be worked on.
  void begin_sum(const Space& space, const NodeFields& fields);
  void end_sum(const Space& space, const NodeFields& fields);
  void add_copies(const Space& space, const NodeFields& fields) {
    begin_sum(space, fields);
    end_sum(space, fields);
  }

  // Collective. Gives every copy of a tile the bits that any of them has.
  void unite(const Space& space, const Array<std::uint64_t>& bits);

  // For each tile: 1 on exactly one of the ranks that hold it, and 0 on the others.
  const DeviceArray<char>& owned() const { return owned_; }

  struct BorderTile {
    Tile tile;
    int index, body;
  };

 private:
  HaloExchange exchange_;
  Collection<BorderTile> border_;
  DeviceArray<char> owned_;
};

}  // namespace scree::mpm

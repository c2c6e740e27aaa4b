// Where bodies meet, each has a tile of nodes of its own beside the common one. Those are the
// velocity fields of multi-material MPM, but they exist only at the interfaces.
#pragma once

#include "scree/solver/mpm/grid/halo.hpp"
#include "scree/solver/mpm/points/points.hpp"

namespace scree::mpm {

// A tile's bodies are listed in the bits of one word.
inline constexpr int kMostBodies = 64;

// A common tile that the points of several bodies reach.
struct Interface {
  int tile;
  int first, count;  // of its bodies' own tiles, which are numbered after all the common ones
};

class BodyTiles {
 public:
  // Collective. Every rank that holds an interface gets the tiles of all its bodies.
  void find(const Space& space, const Points& points, const Array<Tile>& common_tiles,
            const Array<PatchTiles>& common_patches, Halo& common_halo, const Partition& partition,
            const Communicator& ranks);

  // Collective. Sums the bodies' own nodes over the ranks. The arrays begin with the common nodes.
  void add_copies(const Space& space, const NodeFields& fields);

  int count() const { return count_; }
  Array<Interface> interfaces() const { return interfaces_.items(); }
  // The body of each of its tiles, counted from 0.
  Array<int> bodies() const { return bodies_; }
  // For each common tile: the first of its bodies' own tiles if it is an interface, or else 0.
  const int* marks() const { return marks_.data(); }
  Array<PatchTiles> patches() const { return patches_; }

 private:
  int common_count_ = 0, count_ = 0;
  Collection<Interface> interfaces_;
  Array<std::uint64_t> present_;  // a bit for each body that reaches a common tile
  Array<int> bodies_, marks_;
  Array<Tile> tiles_;
  Array<PatchTiles> patches_;
  Halo halo_;
};

}  // namespace scree::mpm

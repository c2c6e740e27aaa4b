// Lets a node see its six neighbours, whichever tile and rank they are on.
//
// A field has the grid's tiles, then ghosts of other ranks' tiles, then one that stays empty and
// stands for all that no rank holds. A tile's owner works it out, and then shares it.
#pragma once

#include "scree/solver/mpm/grid/grid.hpp"

namespace scree::water {

using mpm::kTileEdge;
using mpm::kTileNodes;

// The directions out of a node: 0 and 1 are down and up along x, and so on.
inline constexpr int kDirections = 6;
SCREE_INLINE int axis_of(int direction) { return direction / 2; }
SCREE_INLINE int sign_of(int direction) { return direction % 2 * 2 - 1; }

struct TileNeighbours {
  int tiles[kDirections];
};

struct NodeNeighbours {
  Array<TileNeighbours> neighbours;  // of owned tiles
  bool planar;

  SCREE_INLINE bool has(int direction) const { return !planar || axis_of(direction) != 1; }
  SCREE_INLINE int next(int node, int direction) const {
    const int shift = 4 - 2 * axis_of(direction), stride = sign_of(direction) * (1 << shift);
    const int along = (node >> shift) % kTileEdge + sign_of(direction);
    if (along >= 0 && along < kTileEdge) return node + stride;
    return neighbours(node / kTileNodes).tiles[direction] * kTileNodes + node % kTileNodes -
           (kTileEdge - 1) * stride;
  }
  // Calls visit(other, direction) for each neighbour. In plane strain there are four.
  template <class Visit>
  SCREE_INLINE void each(int node, const Visit& visit) const {
    for (int direction = 0; direction < kDirections; ++direction) {
      if (has(direction)) visit(next(node, direction), direction);
    }
  }
};

// The nodes of some tiles that can have mass, numbered from 0.
struct NodeList {
  Array<int> tiles;
  bool planar;

  SCREE_INLINE int per_tile() const { return planar ? kTileEdge * kTileEdge : kTileNodes; }
  SCREE_INLINE int size() const { return static_cast<int>(tiles.size()) * per_tile(); }
  SCREE_INLINE int in_tile(int tile, int n) const {
    return tile * kTileNodes + (planar ? n / kTileEdge * kTileEdge * kTileEdge + n % kTileEdge : n);
  }
  SCREE_INLINE int operator[](int index) const {
    const int shift = planar ? 4 : 6;
    return in_tile(tiles(index >> shift), index & (per_tile() - 1));
  }
};

// Calls body(node) in a kernel.
template <class Body>
void for_each_node(const Space& space, const char* label, const NodeList& nodes, const Body& body) {
  parallel_for(space, label, nodes.size(), KOKKOS_LAMBDA(int index) { body(nodes[index]); });
}

// A tile near the rank's border, with its index or Claim::kNewGhost.
struct TileClaim {
  mpm::Tile tile;
  int item;
  bool is_owner;
};

struct GhostTile {
  mpm::TileKey key;
  int index;
};

class NodeGraph {
 public:
  // Collective.
  void connect(const Space& space, const mpm::Grid& grid, const Partition& partition,
               const Communicator& ranks);

  NodeNeighbours neighbours() const { return {neighbours_, planar_}; }
  NodeList owned() const { return {owned_.items(), planar_}; }
  NodeList held() const { return {held_.items(), planar_}; }

  // Makes the field the right size, and all zeros.
  template <class Node>
  void fit(const Space& space, Array<Node>& field, const char* label) const {
    ensure_capacity(field, label, node_count());
    fill_array(space, doubles_of(field), 0.0);
  }
  // Collective. Copies each owner's nodes, which are made of doubles, to the other ranks.
  template <class Node>
  void share(const Space& space, const Array<Node>& field) {
    halo_.update<kTileNodes>(space, field.data(), kTileNodes);
  }

 private:
  std::size_t node_count() const { return (empty_tile_ + 1UL) * kTileNodes; }
  template <class Node>
  Array<double> doubles_of(const Array<Node>& field) const {
    return Array<double>(reinterpret_cast<double*>(field.data()),
                         node_count() * sizeof(Node) / sizeof(double));
  }

  bool planar_ = false;
  int empty_tile_ = 0;
  Collection<int> owned_, held_;
  Array<TileNeighbours> neighbours_;
  Collection<TileClaim> claims_;
  DualArray<GhostTile> ghosts_;  // in the order of their keys
  HaloExchange halo_;
};

}  // namespace scree::water

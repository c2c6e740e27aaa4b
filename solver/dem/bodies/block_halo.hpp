// Connects the ranks that hold a block: its owner, and those that need a ghost of it.
//
// The caller keeps what it needs of the blocks in arrays of its own. Each has the rank's own blocks
// first, and then the ghosts.
#pragma once

#include "scree/solver/parallel/ghost_search.hpp"
#include "scree/solver/parallel/halo_exchange.hpp"

namespace scree::dem {

// Every call that is not const is collective, but values travel only among a block's holders.
class BlockHalo {
 public:
  explicit BlockHalo(const Communicator& ranks) : ranks_(ranks), search_(ranks) {}

  // There is an extent and an id for each of the rank's own blocks. The rank gets a ghost of every
  // other block whose extent meets one of the reaches.
  void connect(std::span<const Box> extents, std::span<const int> ids,
               std::span<const Box> reaches);

  int ghost_count() const { return ghost_count_; }
  // Of every block that several ranks hold, sorted by index. Its key is its id.
  const std::vector<Claim>& claims() const { return claims_; }
  HaloExchange& from_owners() { return from_owners_; }

  // Call this after connect(), if the next two are needed. Their values pass through the owner,
  // since a block may have dozens of holders.
  void connect_to_owners();
  // Adds the ghosts' values in a device array to their owners'.
  template <class T>
  void reduce(const Space& space, T* field) {
    to_owners_.sum(space, field);
  }
  // Gives every holder that sum.
  template <class T>
  void sum(const Space& space, T* field) {
    reduce(space, field);
    from_owners_.update(space, field);
  }

 private:
  const Communicator& ranks_;
  GhostSearch search_;
  int ghost_count_ = 0;
  std::vector<Claim> claims_;
  HaloExchange from_owners_, to_owners_;
};

}  // namespace scree::dem

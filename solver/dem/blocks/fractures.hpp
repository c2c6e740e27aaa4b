// Adds impacts to the blocks' maps of damage, and breaks the blocks that fail. Every rank cuts a
// block alike, so that all know its pieces by the same ids and shapes. Only its owner stores them.
#pragma once

#include "scree/solver/dem/observers/block_set.hpp"
#include "scree/solver/parallel/communicator.hpp"
#include "scree/solver/terrain/world.hpp"

namespace scree::dem {

// How each block began, by id, with its damage as it stands.
using Releases = std::vector<std::shared_ptr<const BlockRelease>>;

class Fractures {
 public:
  static constexpr double kSlowestImpact = 0.3;  // m/s; slower ones do no damage

  // All arguments outlive it.
  Fractures(BlockSet& set, Releases& releases, const Scene& scene, const World& world);

  // Collective. Takes the impacts among the set's events from `first_event` on, and appends the
  // pieces and their events. Returns whether any block has broken.
  bool add_impacts(std::size_t first_event, double time, const Communicator& ranks);

  void save(Snapshot& snapshot) const;
  // Makes the releases and hulls of all pieces again. They are stored with the other blocks.
  void restore(const SavedState& saved);

 private:
  BlockRelease& edit(int id);
  std::vector<int> add_damage(std::size_t first_event, double time, const Communicator& ranks);
  std::vector<BlockRelease> break_block(const Block& block, double time);
  BlockRelease piece_of(int parent, Shape shape, bool is_fixed) const;
  int store_piece(int id, const BodyRow& whole);

  BlockSet& set_;
  Releases& releases_;
  const Scene& scene_;
  const World& world_;
};

}  // namespace scree::dem

// Adds impacts to the blocks' fracture maps, and breaks the blocks that fail. Every rank does this
// alike, so that all know the pieces by the same ids.
#pragma once

#include "scree/solver/dem/observers/block_set.hpp"

namespace scree::dem {

// For each block, with its damage as it stands.
using Releases = std::vector<std::shared_ptr<BlockRelease>>;

class Fractures {
 public:
  static constexpr double kSlowestBlow = 0.3;  // m/s

  struct BlowOn {
    int block = 0;
    ImpactDamage blow;

    static void serialize(auto& self, const auto& visit) {
      visit("block", self.block);
      visit("blow", self.blow);
    }
  };

  // The first two outlive it.
  Fractures(BlockSet& set, Releases& releases, std::span<const Shape> shapes, Vec3 origin);

  // Of this rank's events, from that one on.
  std::vector<BlowOn> blows_in(std::size_t first_event) const;
  // Returns the blocks that now pass their last threshold.
  std::vector<int> take_blows(std::vector<BlowOn> blows, double time);
  // Appends their pieces, and returns the parent of each.
  std::vector<int> shatter(std::span<const int> ids, double time);

  // Takes a new piece from its parent's centre to its own, past any line or fence in between.
  std::vector<Event> part(int id, bool is_first, double time);

  void save(Snapshot& snapshot) const;
  // Makes the pieces again. Their motion is restored with the other blocks'.
  void restore(const SavedState& saved);

 private:
  BlockRelease piece_of(int parent, Shape shape, bool is_fixed) const;
  void add(std::span<const BlockRelease> pieces);

  BlockSet& set_;
  Releases& releases_;
  Vec3 origin_;
};

}  // namespace scree::dem

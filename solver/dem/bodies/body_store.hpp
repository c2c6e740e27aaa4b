// The blocks that one rank holds, as one array for each field. They stay on the device, and are
// copied only when the host asks for them.
#pragma once

#include "scree/solver/core/algorithms.hpp"
#include "scree/solver/dem/bodies/block.hpp"
#include "scree/solver/dem/bodies/hulls.hpp"
#include "scree/solver/dem/bodies/track.hpp"

namespace scree::dem {

// The fields of one block, in place.
struct BodyRef {
  Block& block;
  const Hull& hull;
  Track& track;
  BarrierHistory* barriers;  // null if the scene has neither stems nor fences
};

// A copy of the fields of one block.
struct BodyRow {
  Block block;
  Track track;
  BarrierHistory barriers;
};

// The store as one side sees it. An index is a place in the store, and not an id.
struct Bodies {
  Block* blocks;
  const Hull* hulls;
  Track* tracks;
  BarrierHistory* barriers;

  // Returns the index of a block among the first so many, which are sorted by id, or -1.
  SCREE_INLINE int find(int id, int count) const {
    return binary_search(count, id, [&](int i) { return blocks[i].id; });
  }
  SCREE_INLINE const Hull& hull(int i) const { return hulls[blocks[i].shape]; }
  SCREE_INLINE BodyRef operator[](int i) const {
    return {blocks[i], hull(i), tracks[i], barriers ? barriers + i : nullptr};
  }
  SCREE_INLINE void set(int i, const Block& block, const Track& track,
                        const BarrierHistory* history) const {
    blocks[i] = block;
    tracks[i] = track;
    if (barriers) barriers[i] = *history;
  }
  SCREE_INLINE void set(int i, const BodyRef& from) const {
    set(i, from.block, from.track, from.barriers);
  }
  void set(int i, const BodyRow& row) const { set(i, row.block, row.track, &row.barriers); }
  BodyRow row(int i) const {
    return {blocks[i], tracks[i], barriers ? barriers[i] : BarrierHistory{}};
  }
};

// The rank's own blocks come first, sorted by id. Ghosts of other ranks' blocks follow them, and
// have only a Block.
class BodyStore {
 public:
  // The hulls outlive it.
  BodyStore(const Hulls& hulls, bool has_barriers) : hulls_(hulls), has_barriers_(has_barriers) {}

  int size() const { return tracks_.size(); }  // without the ghosts
  bool has_barriers() const { return has_barriers_; }

  // Each of these makes the views from before it invalid.
  void resize(int count);
  void reserve_ghosts(int count);
  Bodies view(Side side) const;

  // These three work on the host, and on the rank's own blocks.
  std::span<Block> blocks() const { return {view(Side::kHost).blocks, tracks_.host.size()}; }
  // Returns the index of a block, or -1 if another rank owns it.
  int find(int id) const { return view(Side::kHost).find(id, size()); }
  // Calls visit(std::vector) for each field. It may reorder or resize them, if it treats all alike.
  void each_field(const auto& visit) {
    resize(size());
    each_array([&](auto& array) { visit(array.host); });
  }

 private:
  void each_array(const auto& visit) const {
    visit(blocks_);
    visit(tracks_);
    if (has_barriers_) visit(barriers_);
  }

  const Hulls& hulls_;
  bool has_barriers_;
  mutable Side current_ = Side::kHost;  // The other side's copy may be out of date.
  mutable DualArray<Block> blocks_;
  mutable DualArray<Track> tracks_;
  mutable DualArray<BarrierHistory> barriers_;
};

}  // namespace scree::dem

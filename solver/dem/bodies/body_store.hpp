// The blocks that one rank holds, as one array for each field. They stay on the device, and are
// copied only when the host asks for them.
#pragma once

#include "scree/solver/core/algorithms.hpp"
#include "scree/solver/dem/bodies/block.hpp"
#include "scree/solver/dem/bodies/hulls.hpp"
#include "scree/solver/dem/bodies/load_pulse.hpp"
#include "scree/solver/dem/bodies/reactions.hpp"
#include "scree/solver/dem/bodies/track.hpp"

namespace scree::dem {

// The fields of one block, in place.
struct BodyRef {
  Block& block;
  const Hull& hull;
  Track& track;
  BarrierHistory* barriers;  // null if the scene has neither stems nor fences
  Reactions* reactions;      // null if it has no probe of a load
};

// A copy of the fields of one block.
struct BodyRow {
  Block block;
  Track track;
  BarrierHistory barriers;
  Reactions reactions;
};

// The store as one side sees it. An index is a place in the store, and not an id.
struct Bodies {
  Block* blocks;
  const Hull* hulls;
  Track* tracks;
  BarrierHistory* barriers;
  Reactions* reactions;
  LoadPulses* pulses;  // They are no part of a row, since only the set's own store has them.

  // Returns the index of a block among the first so many, which are sorted by id, or -1.
  SCREE_INLINE int find(int id, int count) const {
    return binary_search(count, id, [&](int i) { return blocks[i].id; });
  }
  SCREE_INLINE const Hull& hull(int i) const { return hulls[blocks[i].shape]; }
  SCREE_INLINE BodyRef operator[](int i) const {
    return {blocks[i], hull(i), tracks[i], barriers ? barriers + i : nullptr,
            reactions ? reactions + i : nullptr};
  }
  SCREE_INLINE void set(int i, const Block& block, const Track& track,
                        const BarrierHistory* history, const Reactions* its_reactions) const {
    blocks[i] = block;
    tracks[i] = track;
    if (barriers) barriers[i] = *history;
    if (reactions) reactions[i] = *its_reactions;
  }
  SCREE_INLINE void set(int i, const BodyRef& from) const {
    set(i, from.block, from.track, from.barriers, from.reactions);
  }
  void set(int i, const BodyRow& row) const {
    set(i, row.block, row.track, &row.barriers, &row.reactions);
  }
  BodyRow row(int i) const {
    return {blocks[i], tracks[i], barriers ? barriers[i] : BarrierHistory{},
            reactions ? reactions[i] : Reactions{}};
  }
};

// The fields that a store has only if its scene needs them.
struct OptionalFields {
  bool barriers = false, reactions = false, pulses = false;
};

// The rank's own blocks come first, sorted by id. Ghosts of other ranks' blocks follow them, and
// have only a Block.
class BodyStore {
 public:
  // The hulls outlive it.
  BodyStore(const Hulls& hulls, OptionalFields fields) : hulls_(hulls), fields_(fields) {}

  int size() const { return tracks_.size(); }  // without the ghosts
  OptionalFields fields() const { return fields_; }
  // An empty store with the fields of a row, for copies of some of the blocks.
  BodyStore for_copies() const { return {hulls_, {fields_.barriers, fields_.reactions}}; }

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
    if (fields_.barriers) visit(barriers_);
    if (fields_.reactions) visit(reactions_);
    if (fields_.pulses) visit(pulses_);
  }

  const Hulls& hulls_;
  OptionalFields fields_;
  mutable Side current_ = Side::kHost;  // The other side's copy may be out of date.
  mutable DualArray<Block> blocks_;
  mutable DualArray<Track> tracks_;
  mutable DualArray<BarrierHistory> barriers_;
  mutable DualArray<Reactions> reactions_;
  mutable DualArray<LoadPulses> pulses_;
};

}  // namespace scree::dem

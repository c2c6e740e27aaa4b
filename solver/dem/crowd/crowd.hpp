// Steps many blocks together, with one step for all and a limited number of sweeps.
//
// A step finds every spot that may close within it, and lets each approach by no more than its gap.
// The blocks then move, and those spots that were struck rebound. Whatever is alone and fast, or
// too fast for that, is moved by the exact method instead. Each rank steps the blocks of one
// region.
#pragma once

#include "scree/solver/dem/ccd/islands.hpp"
#include "scree/solver/dem/crowd/ghosts.hpp"
#include "scree/solver/dem/crowd/integrate.hpp"
#include "scree/solver/dem/crowd/manifold_store.hpp"
#include "scree/solver/dem/crowd/state.hpp"
#include "scree/solver/geometry/dynamic_bvh.hpp"

namespace scree::crowd {

// All is collective that does not only read.
class Crowd {
 public:
  // The set and the ranks outlive it.
  Crowd(dem::BlockSet& set, std::span<const BlockRelease> releases, const RunSettings& run,
        const Communicator& ranks);

  // Returns the first block that could not be followed, if any.
  std::optional<int> step(const Space& space, double time, double dt);
  // After gather(): takes in the blocks that were appended, each of which has broken from a parent.
  void add_pieces(std::span<const int> parents);
  // After a step: wakes these of its own blocks, which the host has changed, and all that may have
  // leant on something that is gone from those places.
  void rouse(std::span<const int> ids, std::span<const Vec3> places);
  // Brings every rank's copies of the others' blocks up to date.
  void gather();

  CrowdStats ledger();

  void save(Snapshot& snapshot) const;
  void restore(const SavedState& saved);

  bool owns(int id) const { return owners_[id] == ranks_.rank(); }
  bool any_present() const { return any_present_; }
  bool at_rest() const { return at_rest_; }

 private:
  // The stir of a restless block. A fast one wakes a whole heap, which must share its momentum.
  static constexpr int kSlow = 4, kFast = 32;

  // crowd.cpp
  bool find_active();
  void prepare_bodies(const Space& space, double dt);
  void wake(const Space& space, double dt);
  std::optional<int> move_all(const Space& space, double time, double dt);
  void settle();
  std::optional<int> agree(std::optional<int> failed);

  // solve.cpp
  void solve(const Space& space, double dt);
  void link(const Space& space, const View& view);
  void sweep_up_to(const Space& space, const View& view, int count);
  void average(const Space& space);
  void note_impacts(const Space& space, double time, double dt);

  // territory.cpp
  std::vector<int> divided() const;
  void deal(const Space& space);
  void list_own();

  bool is_divided() const { return ranks_.size() > 1; }

  dem::BlockSet& set_;
  const Communicator& ranks_;
  int sweeps_;
  bool may_sleep_;
  ManifoldStore stores_;
  std::vector<int> owners_;
  std::vector<int> own_;       // those that are not gone
  std::vector<int> loads_;     // for each: its rows in the last step
  std::vector<char> is_news_;  // for each: changed since the last gather()
  std::int64_t steps_ = 0, block_steps_ = 0;
  bool is_stale_ = true;  // the stances of the blocks that sleep, and the tree
  bool any_present_ = true, at_rest_ = false;

  // These last for a step.
  DualArray<int> active_, local_, chosen_, flag_;
  DualArray<Move> moves_;
  DualArray<Hit> hits_;
  DynamicBvh own_tree_, ghost_tree_;
  Ghosts border_;
  Constraints links_;
  dem::Islands followed_;
  dem::EventLog log_;
};

}  // namespace scree::crowd

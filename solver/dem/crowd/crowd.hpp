// Steps many blocks together, with one time step for all and a limited number of iterations.
//
// A step finds every contact that may close within it, and lets each approach by no more than its
// gap (speculative contacts). The impact law then acts at the contacts that were struck. Positions
// advance with the velocities from before that, so a rebound shows in the next step. Some small
// islands are left to continuous collision detection instead.
//
// Until the first step every rank holds all blocks. From then on it holds its own and their ghosts.
#pragma once

#include "scree/solver/dem/crowd/ghosts.hpp"
#include "scree/solver/dem/crowd/impacts.hpp"
#include "scree/solver/geometry/dynamic_bvh.hpp"
#include "scree/solver/parallel/partition.hpp"

namespace scree::dem::crowd {

// Every call is collective, but for is_divided(), any_present() and at_rest().
class Crowd {
 public:
  // The set and the ranks outlive it.
  Crowd(BlockSet& set, std::span<const BlockRelease> releases, const RunSettings& run,
        const Communicator& ranks);

  std::optional<StepFailure> step(const Space& space, double time, double dt);
  // Call it when the host has changed blocks between two steps, or has appended any to the store.
  void notice_changes(const Space& space);

  CrowdStats stats() const;
  void save(Snapshot& snapshot) const;
  // The store must hold all blocks.
  void restore(const SavedState& saved);

  bool is_divided() const { return is_started_ && ranks_.size() > 1; }
  bool any_present() const { return any_present_; }
  bool at_rest() const { return at_rest_; }

 private:
  // A step, in crowd.cpp.
  CrowdView view() const;
  void reserve(int body_count);
  int body_count() const { return set_.bodies.size() + ghosts_.count(); }
  Array<int> own_awake() const;
  void prepare_bodies(const Space& space);
  void find_pairs(const Space& space);
  void solve_contacts(const Space& space);
  void resolve_impacts(const Space& space, double time);
  void iterate(const Space& space, int iterations, int isolated_repeats);
  std::optional<StepFailure> move(const Space& space, double time);
  std::optional<StepFailure> finish(const Space& space, std::optional<StepFailure> failure);

  // Which rank holds which blocks, in migration.cpp.
  CrowdTables pack() const;
  void unpack(const CrowdTables& tables);
  void rebalance(const Space& space);
  std::vector<int> choose_owners(const CrowdTables& tables);
  void distribute(CrowdTables tables, std::span<const int> owners);

  BlockSet& set_;
  const Communicator& ranks_;
  int iterations_;
  bool may_sleep_;
  int max_island_ = 0;                // It saves searching for islands that this crowd cannot have.
  std::vector<Owned<Bond>> anchors_;  // until the first step
  double partition_cell_ = 0;         // m
  Partition partition_;

  bool is_started_ = false;
  bool is_stale_ = true;  // Indices have changed, so all frames and the tree must be made anew.
  bool any_present_ = true, at_rest_ = false;
  std::int64_t steps_ = 0, block_steps_ = 0;
  double dt_ = 0;

  // CrowdView explains these.
  ManifoldStore manifolds_;
  Array<CrowdState> states_;
  Array<Surroundings> surroundings_;
  Array<int> wake_levels_, incoming_levels_, changed_;
  Array<BoundingSphere> spheres_;
  Array<Twist> step_motions_, compressed_;
  Array<BodyFrame> frames_;
  Array<CrowdBody> solver_bodies_;

  // These last for one step. `awake_` ends with the ghosts.
  DualArray<int> awake_, chosen_, flag_;
  DualArray<SmallIsland> small_islands_, ccd_fallback_;
  DynamicBvh own_tree_, ghost_tree_;
  Ghosts ghosts_;
  Constraints constraints_;
  Impacts impacts_;
  Islands islands_;
  BodyStore before_observing_;
  EventBuffer events_;
};

}  // namespace scree::dem::crowd

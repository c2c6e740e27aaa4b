// Steps many blocks together, with one time step for all and a limited number of iterations.
//
// A step finds every contact that may close within it, and lets each approach by no more than its
// gap (speculative contacts). The impact law then acts at the contacts that were struck. Positions
// advance with the velocities from before that, so a rebound shows in the next step. Some small
// islands are left to continuous collision detection instead.
//
// A rank holds its own blocks and their ghosts. It may start with any, since they migrate before
// the first step.
#pragma once

#include "scree/solver/dem/crowd/decomposition.hpp"
#include "scree/solver/dem/crowd/ghosts.hpp"
#include "scree/solver/dem/crowd/impacts.hpp"
#include "scree/solver/geometry/dynamic_bvh.hpp"

namespace scree::dem::crowd {

// Every call is collective, but for any_present() and at_rest().
class Crowd {
 public:
  // The set and the ranks outlive it.
  Crowd(BlockSet& set, std::span<const BlockRelease> releases, const Scene& scene,
        const Communicator& ranks);

  std::optional<StepFailure> step(const Space& space, double time, double dt);
  // Call it when the host has changed blocks between two steps, or has appended any to the store.
  void notice_changes(const Space& space);

  // Frees what the next step makes anew, so that writing the results can use that memory.
  void release_scratch();

  CrowdStats stats() const;
  void save(Snapshot& snapshot);
  // Which of so many blocks this rank holds, at the start or from a checkpoint.
  static std::vector<bool> own_blocks(std::size_t count, const Communicator& ranks,
                                      const SavedState* saved = nullptr);
  // The store must hold those blocks.
  void restore(const SavedState& saved, const std::vector<bool>& is_own);

  bool any_present() const { return any_present_; }
  bool at_rest() const { return at_rest_; }

 private:
  // A step, in crowd.cpp.
  CrowdView view() const;
  void reserve(int body_count);
  int body_count() const { return set_.bodies.size() + ghosts_.count(); }
  Array<int> own_awake() const;
  void prepare_bodies(const Space& space);
  void rebuild(const Space& space, DynamicBvh& tree, int first, int end) const;
  void find_pairs(const Space& space);
  void solve_contacts(const Space& space);
  void resolve_impacts(const Space& space, double time);
  void iterate(const Space& space, int iterations, int isolated_repeats);
  std::optional<StepFailure> move(const Space& space, double time);
  std::optional<StepFailure> finish(const Space& space, std::optional<StepFailure> failure);

  // Which rank holds which blocks, in migration.cpp.
  CrowdTables pack(int new_wake_level = 0) const;
  void unpack(const CrowdTables& tables);
  void rebalance(const Space& space);
  std::vector<int> choose_owners();
  void migrate(CrowdTables& tables, std::span<const int> owners);

  BlockSet& set_;
  const Communicator& ranks_;
  int iterations_;
  bool may_sleep_, as_on_gpu_;
  double block_size_;   // m, their mean
  int max_island_ = 0;  // It saves searching for islands that this crowd cannot have.
  Decomposition decomposition_;

  bool is_balanced_ = false;
  bool is_stale_ = true;  // Indices have changed, so all frames and the tree must be made anew.
  bool any_present_ = true, at_rest_ = false;
  std::int64_t steps_ = 0, block_steps_ = 0;
  double dt_ = 0;
  Vec3 gravity_;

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
  Collection<int> awake_, chosen_;
  DualArray<int> flag_;
  Collection<SmallIsland> small_islands_, ccd_fallback_;
  DynamicBvh own_tree_, ghost_tree_;
  Ghosts ghosts_;
  Constraints constraints_;
  Impacts impacts_;
  Islands islands_;
  BodyStore before_observing_;
  EventBuffer events_;
};

}  // namespace scree::dem::crowd

// The blocks of a scene, or of several runs that have one each.
#pragma once

#include "scree/solver/core/clock.hpp"
#include "scree/solver/dem/blocks/fractures.hpp"
#include "scree/solver/dem/blocks/release.hpp"
#include "scree/solver/dem/ccd/islands.hpp"
#include "scree/solver/parallel/communicator.hpp"

namespace scree::crowd {
class Crowd;
}

namespace scree::dem {

class Wear;

struct BlockVelocity {
  int id;
  Vec3 velocity, spin;
};

// Every rank has all the blocks. But in a crowd it steps only its own, and the others are out of
// date until gather(). All is collective that does not only read.
class Blocks {
 public:
  // The world and the ranks outlive them.
  Blocks(const Scene& scene, std::span<const BlockRelease> releases, const World& world,
         const Communicator& ranks, const Warn& warn);
  ~Blocks();
  Blocks(const Blocks&) = delete;
  Blocks& operator=(const Blocks&) = delete;

  // Before a step: gives the blocks that follow a path their velocity.
  void drive(double time, double dt);
  // From `time` on. Uses up each block's load. Throws a numerical failure if a block cannot be
  // followed.
  void step(const Space& space, double time, double dt);
  // Instead: takes each through a run of its own, to the end.
  void run_alone(const Space& space, std::vector<LoneRun>& runs);
  void gather();
  // Between steps, with the same list on all ranks. The blocks must be free. They wake if they
  // sleep.
  void set_velocities(std::span<const BlockVelocity> changes);

  // Ends the passages that are under way.
  void conclude();
  // Since the last call, in the user's coordinates. Each block's are in order.
  std::vector<Event> take_events();
  // Collective. About the world's origin.
  Totals totals() const;
  CrowdStats crowd_ledger();
  // Collective. All of them by id, the broken ones too.
  std::vector<BlockRecord> records(double time);

  void save(Snapshot& snapshot);
  void restore(const SavedState& saved);

  std::span<Block> all() { return set_.blocks.host; }
  std::span<const Block> all() const { return set_.blocks.host; }
  const Hulls& hulls() const { return set_.hulls; }
  BlockRecord record(int id, double time) const;

  bool any_present() const;
  bool at_rest() const;

 private:
  Error too_fast(int id) const;
  void shatter(std::span<const int> ids, double time);
  void add_loads(std::size_t first_event);
  void require_within_period() const;

  const World& world_;
  const Communicator& ranks_;
  double slowest_impact_;  // that the results want
  BlockSet set_;
  Releases releases_;
  std::vector<int> driven_;
  Box period_ = kAllSpace;  // between the periodic sides
  std::unique_ptr<Wear> wear_;
  std::optional<Fractures> fractures_;
  std::optional<Islands> islands_;
  std::unique_ptr<crowd::Crowd> crowd_;
};

// The step for blocks: the scene's, or else one that suits the smallest.
StepRequest step_request(const Scene& scene, std::span<const BlockRelease> blocks);

}  // namespace scree::dem

// The blocks of a scene, or of several runs that have one each.
//
// A few blocks are stepped as islands, by every rank alike, which needs no messages. Many are a
// crowd, and each of those belongs to one rank. Both ways use the same contact laws.
#pragma once

#include "scree/solver/core/clock.hpp"
#include "scree/solver/dem/blocks/block_changes.hpp"
#include "scree/solver/dem/blocks/block_probes.hpp"
#include "scree/solver/dem/blocks/fractures.hpp"
#include "scree/solver/dem/blocks/release.hpp"
#include "scree/solver/dem/ccd/islands.hpp"
#include "scree/solver/dem/observers/strikes.hpp"

namespace scree::dem {

namespace crowd {
class Crowd;
}
class Wear;

struct BlockCensus {
  double present, moving;
};

// The blocks for which a rank answers, on the device.
struct OwnedBlocks {
  Bodies bodies;
  int count;
};

// Every call is collective, but for drive(), owned(), all(), add_load(), add_probes(), hulls(),
// any_present(), is_shaken() and at_rest().
class Blocks {
 public:
  // The world and the ranks outlive them, and the scene also outlives their records. They are
  // coupled if another module pushes them.
  Blocks(const Scene& scene, std::span<const BlockRelease> releases, const World& world,
         const Communicator& ranks, const Warn& warn, bool is_coupled = false);
  ~Blocks();
  Blocks(const Blocks&) = delete;
  Blocks& operator=(const Blocks&) = delete;

  // Before a step: gives the blocks that follow a path their velocity.
  void drive(double time, double dt);
  // Uses up each block's load. Throws a numerical failure if a block is too fast to be stepped.
  void step(const Space& space, double time, double dt);
  // In place of steps: takes each block through a run of its own, to the end.
  void run_alone(const Space& space, std::vector<LoneRun>& runs);
  // Between steps, with the same list on all ranks. The blocks must be free, and wake if they
  // sleep.
  void set_velocities(std::span<const BlockVelocity> changes);
  // Ends the passages over the map and the strikes that are under way.
  void conclude();

  // Those since the last call, in the user's coordinates. They are sorted by block, and then in
  // time.
  std::vector<Event> take_events();
  // All blocks by id, the broken ones too.
  std::vector<BlockRecord> records(double time) const;
  Totals totals() const;  // about the world's origin
  CrowdStats crowd_stats();
  void add_probes(std::vector<double>& row) const { probes_.add_to(row); }

  void save(Snapshot& snapshot);
  void restore(const SavedState& saved);

  // Each block is on one rank here. Islands, which all ranks step, are on the first.
  OwnedBlocks owned();
  // Adds a load to each of those, from an array on the device.
  void add_loads(const Space& space, const Wrench* loads, Medium medium);
  // Collective. Lists such loads by id, so that they can be added after the blocks have migrated.
  std::vector<AddedLoad> list_loads(const Space& space, const Wrench* loads, Medium medium);
  void add_loads(std::span<const AddedLoad> loads);
  // Adds a load to one block, on the host. Every rank must add the same.
  void add_load(int id, const Wrench& load, Medium medium);
  // The ids run from 0 to here.
  int id_count() const { return static_cast<int>(releases_.size()); }

  // All blocks by id, on the host. Every rank must change them alike. A crowd on several ranks
  // keeps this copy only for grains and for points that sleep.
  std::span<Block> all() {
    census_.reset();
    return replica_.empty() ? set_.bodies.blocks() : replica_;
  }
  std::span<const Block> all() const {
    return replica_.empty() ? std::span<const Block>(set_.bodies.blocks()) : replica_;
  }
  // A copy of all blocks, in no fixed order, for any scene.
  std::vector<Block> gathered() const;
  const Hulls& hulls() const { return set_.hulls; }
  bool any_present() const;
  // Whether the ground will still shake any block after this time, which may set it moving again.
  bool is_shaken(double time) const { return set_.ground.lasts_beyond(time) && any_present(); }
  bool at_rest() const;

 private:
  // The ranks among which the blocks are divided: all of them, or else this one alone.
  const Communicator& owners() const;
  // Calls each change with its block, in a kernel. All ranks have the same list.
  template <class Change>
  void edit(std::span<const Change> changes);
  void move(const Space& space, double time, double dt);
  void drop_unwanted_impacts(std::size_t first_event);
  const BlockCensus& census() const;
  std::vector<bool> own_blocks(const SavedState* saved) const;
  void adopt_replica() const;
  void replicate();
  BlockRecord record(const Block& block, const Track& track, double time) const;
  Error too_fast(const StepFailure& failure) const;
  void require_within_period() const;

  const Scene& scene_;
  const World& world_;
  const Communicator& ranks_;
  double slowest_impact_;  // m/s, that the results want
  bool is_coupled_, is_crowd_, needs_replica_;
  BlockSet set_;
  BlockProbes probes_;
  Strikes strikes_;
  std::vector<Block> replica_;
  mutable std::optional<BlockCensus> census_;  // of islands, until they change
  Collection<AddedLoad> added_loads_;
  Array<std::byte> changes_;  // for edit()
  std::shared_ptr<const std::vector<BlockRelease>> given_;
  Releases releases_;
  std::vector<int> driven_;  // the ids of the blocks that follow a path
  Box period_ = kAllSpace;   // between the periodic sides
  std::unique_ptr<Wear> wear_;
  std::optional<Fractures> fractures_;
  std::optional<Islands> islands_;
  std::unique_ptr<crowd::Crowd> crowd_;
};

// The time step for blocks: the scene's, or else one that suits the smallest.
StepRequest step_request(const Scene& scene, std::span<const BlockRelease> blocks);

}  // namespace scree::dem

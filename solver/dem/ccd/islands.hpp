// Steps blocks with continuous collision detection (CCD), an island to a thread. Each impact then
// happens at its exact time. A scene of a few blocks is stepped so, and a crowd sends some of its
// small islands here. island_stepper.hpp has the method.
#pragma once

#include "scree/solver/dem/observers/block_set.hpp"

namespace scree::dem {

struct LoneRun;

// The indices of a few blocks that can reach only each other. Islands may share a fixed block.
struct SmallIsland {
  static constexpr int kMaxMembers = 8;
  int count = 0;
  int members[kMaxMembers] = {};
};

// Each way of stepping returns the first failure, if there is any.
class Islands {
 public:
  // With `keeps_contacts`, it caches contacts between steps by the blocks' indices, which must then
  // not change. Without, it can only step the islands that it is given.
  Islands(BlockSet& set, bool keeps_contacts);
  ~Islands();
  Islands(const Islands&) = delete;
  Islands& operator=(const Islands&) = delete;

  // Finds the islands among all blocks of the set.
  std::optional<StepFailure> step(const Space& space, double time, double dt);
  std::optional<StepFailure> step(const Space& space, const Array<SmallIsland>& islands,
                                  double time, double dt);
  // Takes each block through a run of its own, to the end.
  std::optional<StepFailure> run_alone(const Space& space, std::vector<LoneRun>& runs);

  void save(Snapshot& snapshot) const;
  void restore(const SavedState& saved);

 private:
  struct Launch;
  std::unique_ptr<Launch> launch_;
};

}  // namespace scree::dem

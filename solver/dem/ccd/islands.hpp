// Steps a few blocks exactly, an island to a thread. Every rank steps them all alike.
#pragma once

#include "scree/solver/dem/observers/block_set.hpp"

namespace scree::dem {

struct LoneRun;
struct StepTask;

// Each way of stepping returns the first block that could not be followed, if any.
class Islands {
 public:
  // Unless it `remembers` contacts from step to step, it can only step_apart().
  Islands(BlockSet& set, bool remembers);
  ~Islands();
  Islands(const Islands&) = delete;
  Islands& operator=(const Islands&) = delete;

  std::optional<int> step(const Space& space, double time, double dt);
  // Takes each through a run of its own, to the end.
  std::optional<int> run_alone(const Space& space, std::vector<LoneRun>& runs);
  // Each of these as if there were no other block.
  std::optional<int> step_apart(const Space& space, std::span<const int> ids, double time,
                                double dt);

  void save(Snapshot& snapshot) const;
  void restore(const SavedState& saved);

 private:
  struct Scratch;
  void find_islands(double dt);
  std::optional<int> launch(const Space& space, DualArray<Block>& blocks, StepTask task,
                            std::vector<LoneRun>* runs);

  BlockSet& set_;
  bool remembers_;
  std::unique_ptr<Scratch> scratch_;
};

}  // namespace scree::dem

// Steps a few blocks exactly, an island to a thread. Every rank steps them all alike.
#pragma once

#include "scree/solver/dem/blocks/block_set.hpp"

namespace scree::rigid {

struct LoneRun;
struct Stint;

// Each way of stepping returns the first block that could not be followed, if any.
class Islands {
 public:
  // Unless it `remembers` contacts from step to step, it can only step_apart().
  Islands(BlockSet& set, bool remembers);
  ~Islands();
  Islands(const Islands&) = delete;
  Islands& operator=(const Islands&) = delete;

  std::optional<int> step(const Space& space, double time, double step);
  // Takes each through a run of its own, to the end.
  std::optional<int> run_alone(const Space& space, std::vector<LoneRun>& runs);
  // Each of these as if there were no other block.
  std::optional<int> step_apart(const Space& space, std::span<const int> ids, double time,
                                double step);

  void save(Snapshot& snapshot) const;
  void restore(const Saved& saved);

 private:
  struct Scratch;
  void find_islands(double step);
  std::optional<int> launch(const Space& space, Mirrored<Block>& blocks, Stint stint,
                            std::vector<LoneRun>* runs);

  BlockSet& set_;
  bool remembers_;
  std::unique_ptr<Scratch> scratch_;
};

}  // namespace scree::rigid

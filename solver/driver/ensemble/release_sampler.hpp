// Draws the blocks of any run. The seed and the run's number alone decide them.
#pragma once

#include "scree/solver/core/saved_state.hpp"
#include "scree/solver/driver/ensemble/debris.hpp"

namespace scree {

class ReleaseSampler {
 public:
  // The scene and the world must outlive the sampler. Debris is restored from `saved` if that holds
  // it, and otherwise settles now.
  ReleaseSampler(Recipes recipes, const Scene& scene, const World& world, const Warn& warn,
                 const SavedState* saved = nullptr);

  // The debris comes last, and is the same in every run. `poll` is called now and then while a
  // block is cut, at the same points on every rank, and may throw.
  std::vector<BlockRelease> sample(
      std::int64_t run, const Warn& warn = [](const std::string&) {},
      const std::function<void()>& poll = [] {}) const;

  // Saves the heaps of debris as they settled.
  void save(Snapshot& snapshot) const;

 private:
  BlockRelease draw(const BlockRecipe& recipe, const Draws& draws) const;
  void place(BlockRelease& block, const BlockRecipe& recipe, const Draws& draws,
             std::span<const BlockRelease> earlier) const;
  void add(BlockRelease block, const BlockRecipe& recipe, const Draws& draws, const Warn& warn,
           const std::function<void()>& poll, std::vector<BlockRelease>& blocks) const;
  void lay_debris(const Warn& warn, const SavedState* saved);

  void require_ground(const Warn& warn) const;

  Recipes recipes_;
  const Scene& scene_;
  const World& world_;
  std::vector<SourceSampler> samplers_;
  std::vector<std::vector<RestingPose>> heaps_;  // for each recipe of debris
};

}  // namespace scree

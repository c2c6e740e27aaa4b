// Decides what is awake: the tiles around blocks that move, and the plots around those tiles.
#pragma once

#include "scree/solver/coupling/plots.hpp"
#include "scree/solver/dem/blocks/blocks.hpp"
#include "scree/solver/mpm/continuum.hpp"

namespace scree::soil {

// For a scene whose tiles sleep.
class Waking {
 public:
  // All but the scene outlive it. `block_step` is the blocks' longest.
  Waking(const Scene& scene, const World& world, mpm::Continuum& points, rigid::Blocks& blocks,
         const Ranks& ranks, double block_step);

  void save(Snapshot& snapshot) const;
  void restore(const Saved& saved);

  // Collective. Before the first step.
  void review();
  // Collective. After each step, which the points have taken or not.
  void follow(bool have_stepped);
  // Before the blocks' step: holds up those that sleeping points or layers bear.
  void bear();

  // Null without layers that wake.
  const Plots* plots() const { return plots_ ? &*plots_ : nullptr; }

  static void each_saved(auto& self, const auto& visit) { visit("unreviewed", self.unreviewed_); }

 private:
  // The tiles under a block, to the bottom, stay as awake as it is. Were some to sleep, it would
  // creep through them.
  struct Reach {
    Vec3 centre;
    double near = 0;    // m; it acts on nothing farther
    double radius = 0;  // m, in plan
    bool is_over_layer = false;
  };

  Reach reach_of(const rigid::Block& block) const;
  template <class Visit>
  void each_plot(Vec3 centre, double radius, const Visit& visit) const;
  bool holds(const Reach& reach, const mpm::Batch& batch) const;
  // Collective. For each block, the least calm among it and the tiles that it holds.
  std::vector<double> calms_of(std::span<const Reach> reaches) const;
  std::set<PlotKey> plots_wanted(std::span<const Reach> reaches,
                                 std::span<const double> calms) const;
  // Returns the batches whose points have gone into the plots.
  std::vector<int> settle(bool& any);
  void trade(const std::set<PlotKey>& wanted);

  mpm::Continuum& points_;
  rigid::Blocks& blocks_;
  const Ranks& ranks_;
  Surroundings top_;
  mpm::Spacing spacing_;
  double foresight_;      // s, to the next review and a little beyond
  double fewest_points_;  // of soil in a tile; fewer are spray, and wake no plot
  std::optional<Plots> plots_;
  int unreviewed_ = 0;  // steps
};

}  // namespace scree::soil

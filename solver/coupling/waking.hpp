// Decides what is awake: the tiles around blocks that move, and the plots around those tiles.
#pragma once

#include "scree/solver/coupling/soil_columns.hpp"
#include "scree/solver/dem/blocks/blocks.hpp"
#include "scree/solver/mpm/continuum.hpp"

namespace scree::soil {

// Only a scene whose tiles sleep has one.
class Waking {
 public:
  // All arguments but the scene must outlive it. `block_dt` is the blocks' longest step.
  Waking(const Scene& scene, const World& world, mpm::Continuum& points, dem::Blocks& blocks,
         const Communicator& ranks, double block_dt);

  void save(Snapshot& snapshot) const;
  void restore(const SavedState& saved);

  // Collective. Call this once before the first step.
  void review();
  // Collective. Call this after each step, with whether the points have taken it. No fill
  // falls asleep while the ground shakes.
  void after_step(bool have_stepped, bool is_shaking);
  // Holds up the blocks that rest on sleeping points or layers. Call this before the blocks' step.
  void support_blocks(Vec3 gravity);

  // This is null if no layer wakes.
  const SoilColumns* soil_columns() const { return soil_ ? &*soil_ : nullptr; }

  static void serialize(auto& self, const auto& visit) { visit("unreviewed", self.unreviewed_); }

 private:
  // All the tiles under a block stay as awake as it is. If some slept, it would creep through them.
  struct Reach {
    Vec3 centre;
    double near = 0;    // m; it acts on nothing farther
    double radius = 0;  // m, in plan
    bool is_over_layer = false;
  };

  Reach reach_of(const dem::Block& block) const;
  template <class Visit>
  void each_plot(Vec3 centre, double radius, const Visit& visit) const;
  bool holds(const Reach& reach, const mpm::Batch& batch) const;
  // Collective. For each block, returns the fewest quiet steps among it and the tiles that it
  // holds.
  std::vector<double> quiet_steps_of(std::span<const Reach> reaches) const;
  std::set<PlotKey> plots_wanted(std::span<const Reach> reaches,
                                 std::span<const double> quiet_steps) const;
  // Returns the batches whose points have gone into the plots.
  std::vector<int> settle(bool& any);
  void exchange_points(const std::set<PlotKey>& wanted);

  mpm::Continuum& points_;
  dem::Blocks& blocks_;
  const Communicator& ranks_;
  WorldView top_;
  mpm::GridGeometry spacing_;
  double lookahead_;      // s, to the next review and a little beyond
  double fewest_points_;  // of soil in a tile; fewer are spray, and wake no plot
  std::optional<SoilColumns> soil_;
  bool is_shaking_ = false;
  int unreviewed_ = 0;  // steps
};

}  // namespace scree::soil

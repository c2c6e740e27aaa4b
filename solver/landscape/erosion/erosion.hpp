// Erosion by independent particles (Hartley et al. 2024). Every rank holds the whole land, and
// follows its share of the particles.
#pragma once

#include "scree/solver/landscape/erosion/bed.hpp"
#include "scree/solver/parallel/communicator.hpp"

namespace scree::erosion {

// A bound on how high the ground may grow, in m. Voxels must reach that far.
double highest_ground(const LayerStacks& stacks, const Settings& settings);
// The memory that each rank needs besides the stacks.
double bytes_needed(const LayerStacks& stacks, const Settings& settings);
// More voxels could not be numbered by an int.
inline constexpr double kMostVoxels = 2e9;

class Erosion {
 public:
  Erosion(const LayerStacks& stacks, const landscape::Settings& land, Settings settings,
          Vec3 gravity, std::uint64_t seed);

  // Collective. The result has the same bits for any number of ranks or threads.
  void iterate(const Communicator& ranks);

  std::int64_t iterations() const { return iterations_; }
  bool is_done() const { return iterations_ >= settings_.iterations; }
  const SedimentBudget& budget() const { return budget_; }
  LayerStacks result() const { return bed_->as_stacks(); }

  // This saves the stacks too. To restore, construct from the restored stacks and call restore().
  void save(Snapshot& snapshot) const;
  void restore(const SavedState& saved);

 private:
  ParticleBatch make_batch(Vec3 gravity) const;
  // Leaves the changes of all ranks in the batch.
  void run_batch(std::int64_t first, std::int64_t count, const Communicator& ranks);

  landscape::Settings land_;
  Settings settings_;
  std::uint64_t seed_;
  PlanIndex area_;
  Array<float> velocities_;
  std::unique_ptr<Bed> bed_;
  ParticleBatch batch_;
  VolumeChanges storage_;  // for the batch's changes
  std::int64_t batch_size_, iterations_ = 0;
  SedimentBudget budget_;
};

}  // namespace scree::erosion

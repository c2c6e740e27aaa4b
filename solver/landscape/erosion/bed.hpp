// A form of terrain that particles work on.
#pragma once

#include <memory>

#include "scree/solver/landscape/erosion/particle_batch.hpp"

namespace scree::erosion {

// Gains and losses, which wait for the end of a batch.
using VolumeChanges = Array<std::int64_t>;

// By magnitude. With a period, the last slot of each is passed over.
std::int64_t greatest_in(const VolumeChanges& changes, int period = 0);

class Bed {
 public:
  explicit Bed(landscape::LayerStacks stacks) : stacks_(std::move(stacks)) {}
  virtual ~Bed() = default;

  // Sends this rank's particles over it, and returns their tally.
  virtual VolumeChanges erode(const ParticleBatch& batch) = 0;
  // In ticks, the most that it would move the ground anywhere.
  virtual std::int64_t greatest_move(const VolumeChanges& changes) const {
    return greatest_in(changes);
  }
  // With the tallies of all ranks added up. It may leave anything in that.
  virtual void change(const VolumeChanges& changes, landscape::LayerMaterial deposit) = 0;
  virtual landscape::LayerStacks as_stacks(landscape::LayerMaterial deposit) const = 0;

  // Its state is these two.
  landscape::LayerStacks& stacks() { return stacks_; }
  const landscape::LayerStacks& stacks() const { return stacks_; }
  const Array<int>& values() const { return values_; }

 protected:
  // Of so many zeros.
  VolumeChanges zeroed_changes(std::size_t slots) {
    ensure_capacity(changes_, "scree::erosion::changes", slots);
    VolumeChanges part = Kokkos::subview(changes_, std::pair<std::size_t, std::size_t>(0, slots));
    Kokkos::deep_copy(part, 0);
    return part;
  }
  void set_values(Array<int> values) { values_ = std::move(values); }

 private:
  landscape::LayerStacks stacks_;
  Array<int> values_;
  VolumeChanges changes_;
};

std::unique_ptr<Bed> layer_bed(const landscape::LayerStacks& stacks);
std::unique_ptr<Bed> height_bed(const landscape::LayerStacks& stacks);
// For voxels, binary voxels or a distance field, from the floor up to a height.
std::unique_ptr<Bed> voxel_bed(const landscape::LayerStacks& stacks, Form form, double top);
double voxel_count(const landscape::ColumnGrid& grid, double top);

}  // namespace scree::erosion

// A form of terrain that particles work on.
#pragma once

#include <memory>

#include "scree/solver/landscape/erosion/swarm.hpp"

namespace scree::erosion {

// Gains and losses, which wait for the end of a batch.
using Tally = Array<std::int64_t>;

// By magnitude. With a period, the last slot of each is passed over.
std::int64_t greatest_in(const Tally& tally, int period = 0);

class Bed {
 public:
  explicit Bed(land::Stacks stacks) : stacks_(std::move(stacks)) {}
  virtual ~Bed() = default;

  // Sends this rank's particles over it, and returns their tally.
  virtual Tally erode(const Swarm& swarm) = 0;
  // In ticks, the most that it would move the ground anywhere.
  virtual std::int64_t greatest_move(const Tally& tally) const { return greatest_in(tally); }
  // With the tallies of all ranks added up. It may leave anything in that.
  virtual void change(const Tally& tally, land::Stuff deposit) = 0;
  virtual land::Stacks as_stacks(land::Stuff deposit) const = 0;

  // Its state is these two.
  land::Stacks& stacks() { return stacks_; }
  const land::Stacks& stacks() const { return stacks_; }
  const Array<int>& values() const { return values_; }

 protected:
  // Of so many zeros.
  Tally blank_tally(std::size_t slots) {
    make_room(tally_, "scree::erosion::tally", slots);
    Tally part = Kokkos::subview(tally_, std::pair<std::size_t, std::size_t>(0, slots));
    Kokkos::deep_copy(part, 0);
    return part;
  }
  void set_values(Array<int> values) { values_ = std::move(values); }

 private:
  land::Stacks stacks_;
  Array<int> values_;
  Tally tally_;
};

std::unique_ptr<Bed> layer_bed(const land::Stacks& stacks);
std::unique_ptr<Bed> height_bed(const land::Stacks& stacks);
// For voxels, binary voxels or a distance field, from the floor up to a height.
std::unique_ptr<Bed> voxel_bed(const land::Stacks& stacks, Form form, double top);
double voxel_count(const land::Grid& grid, double top);

}  // namespace scree::erosion

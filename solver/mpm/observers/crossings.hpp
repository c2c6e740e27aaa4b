// Counts the points that cross the scene's lines, and the planes of its flow probes.
#pragma once

#include "scree/solver/core/schedule.hpp"
#include "scree/solver/mpm/grid/grid.hpp"
#include "scree/solver/mpm/observers/amount.hpp"

namespace scree::mpm {

// A gate is a line, or after those the plane of a probe.
class Crossings {
 public:
  Crossings(const Space& space, const Scene& scene, const World& world, GridGeometry spacing,
            const Communicator& ranks);

  // Call these two around whatever moves the points, with no sort between them.
  void remember(const Points& points, const Grid& grid);
  void count(const Points& points);
  // Collective.
  void end_step(double time, double dt);

  // Collective. The rate since the row before, and the sum so far, of the mass or of the volume.
  std::vector<double> read(int probe, bool is_volume);
  // Collective. Returns one for each line.
  std::vector<FlowCount> counts();

  // Collective.
  void save(Snapshot& snapshot);
  void restore(const SavedState& saved, double time, double dt);

 private:
  // Amounts are the solid mass, the water's mass and the volume, in quanta.
  struct Gate {
    Vec3 passed, at_last_row, rate;
    double arrival = kInfinity;  // s
    double volume_at_window = 0, peak = 0;

    static void serialize(auto& self, const auto& visit) {
      visit("passed", self.passed);
      visit("at_last_row", self.at_last_row);
      visit("rate", self.rate);
      visit("arrival", self.arrival);
      visit("volume_at_window", self.volume_at_window);
      visit("peak", self.peak);
    }
  };

  // Collective. Moves what the kernels have counted into the gates.
  void collect();

  Space space_;
  const Communicator& ranks_;
  PlanIndexView lines_;
  int line_count_;
  GridGeometry spacing_;
  Quanta quanta_;
  DualArray<Box> planes_;
  std::vector<int> gate_of_probe_;
  std::vector<Gate> gates_;
  // The peak discharge is a mean over a window, in which a flow crosses a few cells.
  Schedule rows_, windows_;
  double time_ = 0, last_row_ = 0, last_window_ = 0;  // s

  DualArray<Amount> counted_;
  DualArray<double> arrivals_;
  std::int64_t version_ = -1;  // of the grid for which the batches are listed
  Collection<int> near_;
  Array<int> firsts_;  // where each of those has its positions
  Array<Vec3> positions_;
};

}  // namespace scree::mpm

// Lets the batches that are at rest sleep. They keep their stress, and cost no transfer.
//
// A sleeper beside an awake batch still presses on the nodes that they share, with a force that is
// found once. It also adds part of its mass to those nodes, at rest. That takes momentum away as a
// dashpot would, so it acts as an absorbing boundary for waves that are too weak to wake it.
#pragma once

#include "scree/solver/mpm/grid/grid.hpp"
#include "scree/solver/mpm/grid/step_limits.hpp"

namespace scree::mpm {

// The number of steps between reviews. No wave crosses a tile in that time.
inline constexpr int kSleepInterval = 8;

// The speeds are root mean squares, in m/s.
struct SleepThresholds {
  double moves;                 // a batch that is faster stays awake
  double wake_speed;            // a full tile that is faster wakes those around it
  double sustained_wake_speed;  // the same, once it has moved for a while
  double full_mass;
};

// Every call that takes a grid is collective.
class TileSleep {
 public:
  // Sleepers also press on the nodes in the `probed` boxes, where their force is measured.
  TileSleep(const Space& space, const Scene& scene, GridGeometry spacing, const Array<Box>& probed);

  // Adds these steps to the quiet steps of each batch that neither moves nor is woken. Returns
  // whether any of this rank's batches has fallen asleep.
  bool update_sleep(Points& points, Grid& grid, int steps, double dt);
  // Call this after a sort, or when any batch falls asleep or wakes.
  void invalidate() { is_known_ = false; }
  // Marks the tiles that awake batches reach, and those that are probed.
  const int* wanted(const Points& points, Grid& grid);
  // Starts the grid's momenta with what the sleepers bring to a step.
  void add_sleeper_momenta(const Points& points, Grid& grid, double dt);

 private:
  Space space_;
  DualArray<SleepThresholds> thresholds_;
  Array<Box> probed_;
  Vec3 gravity_;
  double reference_dt_;
  bool is_known_ = false;
  Array<Vec4> nodes_;  // the force and the mass of sleepers
  Array<Vec4> sums_;   // of marks
  Array<int> flags_, woken_, wanted_;
};

}  // namespace scree::mpm

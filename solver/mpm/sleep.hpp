// Lets the batches that are at rest sleep. They keep their stress, and cost no transfer.
//
// Those beside an awake batch still press on the nodes that they share with it, by a force that is
// found once. They also lend those nodes a part of their mass, at rest. That takes momentum away as
// a dashpot would, so a wave that is too weak to wake them is absorbed and not reflected.
#pragma once

#include "scree/solver/mpm/grid/grid.hpp"
#include "scree/solver/mpm/grid/step_limits.hpp"

namespace scree::mpm {

// Steps between reviews. In so many, no wave crosses a tile.
inline constexpr int kReviewEvery = 8;

// In m/s, as root mean squares.
struct SleepThresholds {
  double moves;                 // a batch that is faster stays awake
  double wake_speed;            // a full tile that is faster wakes those around it
  double sustained_wake_speed;  // the same, once it has moved for a while
  double full_mass;
};

// Every call that takes a grid is collective.
class TileSleep {
 public:
  TileSleep(const Space& space, const Scene& scene, GridGeometry spacing);

  // Adds these steps to the calm of the batches that nothing has moved or stirred. Returns whether
  // it has brought any of this rank's to rest.
  bool review(Points& points, Grid& grid, int steps, double dt);
  // After a sort, or any change in who sleeps.
  void invalidate() { is_known_ = false; }
  // Marks the tiles that awake batches reach.
  const int* wanted(const Points& points, Grid& grid);
  // Starts the grid's momenta with what the sleepers bring to a step.
  void add_sleeper_momenta(const Points& points, Grid& grid, double dt);

 private:
  // For each tile of the grid: does a flagged batch on any rank reach it?
  void mark(Grid& grid, const Array<int>& flags, Array<int>& marks);

  Space space_;
  DualArray<SleepThresholds> thresholds_;
  Vec3 gravity_;
  double natural_dt_;
  bool is_known_ = false;
  Array<Quad> nodes_;  // the force and the mass of sleepers
  Array<Quad> sums_;   // of marks
  Array<int> flags_, woken_, wanted_;
};

}  // namespace scree::mpm

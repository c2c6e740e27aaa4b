// Lets the batches that are at rest sleep. They keep their stress, and cost no transfer.
//
// Those beside an awake batch still press on the nodes that they share with it, by a force that is
// found once. They also lend those nodes a part of their mass, at rest. That takes momentum away as
// a dashpot would, so a wave that is too weak to wake them is absorbed and not reflected.
#pragma once

#include "scree/solver/mpm/grid.hpp"
#include "scree/solver/mpm/laws.hpp"

namespace scree::mpm {

// Steps between reviews. In so many, no wave crosses a tile.
inline constexpr int kReviewEvery = 8;

// In m/s, as root mean squares.
struct Alertness {
  double moves;          // a batch that is faster stays awake
  double stirs;          // a full tile that is faster wakes those around it
  double stirs_in_time;  // the same, once it has moved for a while
  double full_mass;
};

// Every call that takes a grid is collective.
class Sleep {
 public:
  Sleep(const Space& space, const Scene& scene, double cell_volume);

  // Adds these steps to the calm of the batches that nothing has moved or stirred. Returns whether
  // it has brought any of this rank's to rest.
  bool review(Points& points, Grid& grid, int steps, double step);
  // After a sort, or any change in who sleeps.
  void forget() { is_known_ = false; }
  // Marks the tiles that awake batches reach.
  const int* wanted(const Points& points, Grid& grid);
  // Starts the grid's momenta with what the sleepers bring to a step.
  void lend(const Points& points, Grid& grid, double step);

 private:
  // For each tile of the grid: does a flagged batch on any rank reach it?
  void mark(Grid& grid, const Array<int>& flags, Array<int>& marks);

  Space space_;
  std::vector<Bulk> bulks_;
  Mirrored<Alertness> alertness_;
  Vec3 gravity_;
  double natural_step_;
  bool is_known_ = false;
  Array<Quad> nodes_;  // the force and the mass of sleepers
  Array<Quad> sums_;   // of marks
  Array<int> flags_, stirred_, wanted_;
};

}  // namespace scree::mpm

// The points and their grid, divided among the ranks. Every call that changes them is collective.
#pragma once

#include "scree/solver/mpm/seed.hpp"
#include "scree/solver/mpm/transfer.hpp"
#include "scree/solver/records.hpp"

namespace scree::mpm {

class Continuum {
 public:
  Continuum(const Space& space, const Scene& scene, const World& world,
            std::vector<Obstacle> obstacles, const Ranks& ranks);

  // A step has two halves. Between them the grid holds velocities, which blocks may change.
  void begin_step(double step);
  // Scatters for the next step as well. If that turns out to have another length, it is done again.
  void end_step(double next_step);

  // Removes the points that are past an open face but have not yet called for a sort.
  void sweep();

  const Grid& grid() const { return grid_; }
  const StepLimits& limits() const { return limits_; }
  double top_speed() const { return top_speed_; }
  PointLedger ledger() const { return ledger_; }
  // Collective; about the local origin.
  Totals totals() const;
  std::int64_t local_count() const { return points_.count; }
  std::vector<double> read(const PointColumn& column) const;

 private:
  void find_velocities(double step, double retained);
  // Returns whether a point has strayed.
  bool run(Transfer plan);
  void seat(double depth);

  Space space_;
  const Ranks& ranks_;
  Vec3 origin_;
  Surroundings around_;
  Box keep_;
  std::vector<Law> laws_;
  Mirrored<Bulk> bulks_;
  StepLimits limits_;
  double cell_volume_;

  Partition partition_;
  Points points_;
  Grid grid_;
  Mirrored<Outcome> outcomes_;

  double step_ = 0;
  double scattered_for_ = 0;   // the step whose momenta are on the grid, or 0
  double since_repacked_ = 0;  // s
  double top_speed_ = 0;
  PointLedger ledger_;
  double exited_mass_ = 0;
};

}  // namespace scree::mpm

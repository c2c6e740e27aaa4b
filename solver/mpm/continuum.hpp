// The points and their grid, divided among the ranks. Every call that changes them is collective.
#pragma once

#include "scree/solver/core/records.hpp"
#include "scree/solver/core/saved.hpp"
#include "scree/solver/core/timings.hpp"
#include "scree/solver/mpm/inflows.hpp"
#include "scree/solver/mpm/measure.hpp"
#include "scree/solver/mpm/seed.hpp"
#include "scree/solver/mpm/sleep.hpp"
#include "scree/solver/mpm/transfer.hpp"
#include "scree/solver/mpm/water/flow.hpp"
#include "scree/solver/mpm/water/gauges.hpp"

namespace scree::mpm {

class Continuum {
 public:
  // Has no points until it is started or restored.
  Continuum(const Space& space, const Scene& scene, const World& world, const Ranks& ranks,
            Timings& timings);
  // `bear` is called once the fills are points, and before they are seated.
  void start(const Scene& scene, const World& world, std::vector<Obstacle> obstacles,
             const std::function<void()>& bear);
  void restore(const Saved& saved);
  void save(Snapshot& snapshot) const;

  static void each_saved(auto& self, const auto& visit) {
    visit("since_repacked", self.since_repacked_);
    visit("top_speed", self.top_speed_);
    visit("initial", self.ledger_.initial);
    visit("exited", self.ledger_.exited);
    visit("exited_mass", self.exited_mass_);
    visit("point_steps", self.ledger_.steps);
    visit("added", self.ledger_.added, kMayBeAbsent);
    visit("woken", self.ledger_.woken, kMayBeAbsent);
    visit("settled", self.ledger_.settled, kMayBeAbsent);
    visit("solves", self.ledger_.solves, kMayBeAbsent);
    visit("iterations", self.ledger_.iterations, kMayBeAbsent);
  }

  // A step has two halves. Between them the grid holds velocities, which blocks may change.
  void begin_step(double step, std::span<const water::Body> bodies);
  Array<Quad> centres(const Array<NodeMarks>& wanted);  // see find_centres
  // With water, after the blocks have met the sand. Sets the bodies' loads.
  void press(std::span<water::Body> bodies, double time);
  // Scatters for the next step as well. If that turns out to have another length, it is done again.
  void end_step(double next_step);

  // Adds what has flowed in between the two times.
  void let_in(double from, double to);
  // Removes the points that are past an open face but have not yet called for a sort.
  void sweep(std::span<const Newcomer> newcomers = {});

  // For a scene whose tiles sleep. A review is followed by any trade, and then by set_calms().
  void review(int steps);
  std::span<const Batch> batches() const { return points_.batches.host; }
  std::vector<Grain> grains(const std::vector<int>& batches) const;
  // Removes some of this rank's batches, in ascending order, and adds what all ranks are given.
  void trade(std::span<const int> settled, std::span<const Newcomer> woken);
  void set_calms(std::span<const int> calms);
  // On any rank.
  bool any_awake() const { return awake_ > 0; }

  bool has_water() const { return flow_.has_value(); }
  bool has_inflows() const { return !inflows_.empty(); }
  // Collective. Three numbers for a force, and one for any other probe.
  std::vector<double> probes() const;

  const Grid& grid() const { return grid_; }
  const StepLimits& limits() const { return limits_; }
  double top_speed() const { return max(top_speed_, inflows_.top_speed()); }
  PointLedger ledger() const { return ledger_; }
  // Collective; about the local origin.
  Totals totals() const;
  std::int64_t local_count() const { return points_.count; }
  std::vector<double> read(const PointColumn& column) const;
  // Collective.
  std::vector<NodeRecord> nodes();

 private:
  void find_velocities(double step, double retained, std::span<const water::Body> bodies);
  // Returns whether a point has strayed.
  bool run(Transfer plan);
  void transfer_passes(const Transfer& plan, bool at_border);
  void seat(double depth);
  // For points that are new, or newly sorted.
  void take_stock();
  void count_awake();
  std::string fastest_point() const;

  Space space_;
  const Ranks& ranks_;
  Timings& timings_;
  Vec3 origin_;
  Surroundings around_;
  Box keep_;
  std::vector<Law> laws_;
  Mirrored<Bulk> bulks_;
  StepLimits limits_;
  double cell_volume_;
  bool in_teams_;
  int water_;
  Inflows inflows_;

  Partition partition_;
  Points points_;
  Grid grid_;
  Mirrored<Outcome> outcome_;
  std::optional<Sleep> sleep_;
  std::optional<water::Flow> flow_;
  water::Gauges gauges_;

  double step_ = 0;
  double scattered_for_ = 0;   // the step whose momenta are on the grid, or 0
  double since_repacked_ = 0;  // s
  double top_speed_ = 0;
  std::int64_t awake_ = 0;
  std::vector<bool> was_asleep_;  // each batch, when they were last counted
  PointLedger ledger_;
  double exited_mass_ = 0;
};

}  // namespace scree::mpm

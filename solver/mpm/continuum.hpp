// The material point method (Sulsky, Chen and Schreyer 1994): the points and their grid, divided
// among the ranks. Every call that changes them is collective.
#pragma once

#include "scree/solver/mpm/absorbing_faces.hpp"
#include "scree/solver/mpm/body_contact.hpp"
#include "scree/solver/mpm/observers/observers.hpp"
#include "scree/solver/mpm/points/measure.hpp"
#include "scree/solver/mpm/seeding/inflows.hpp"
#include "scree/solver/mpm/seeding/seed.hpp"
#include "scree/solver/mpm/sleep.hpp"
#include "scree/solver/mpm/stem_drag.hpp"
#include "scree/solver/mpm/transfer/auxiliary.hpp"
#include "scree/solver/mpm/water/fluid_solver.hpp"

namespace scree::mpm {

// Counted over all ranks.
struct PointStats {
  std::int64_t initial = 0, added = 0, present = 0, exited = 0;
  std::int64_t woken = 0, settled = 0;  // out of layers, and back into them
  std::int64_t steps = 0;               // points times the steps that each took awake
  // The most that the busiest rank has held, over the mean, since the start or the restart.
  double imbalance = 1;
  // How often the ranks have met for a sort since then, and how many have copied their points.
  std::int64_t sorts = 0, sorting_ranks = 0;
  std::int64_t solves = 0, iterations = 0, set_ups = 0;  // of the water's pressure
};

class Continuum {
 public:
  // It has no points until it is started or restored.
  Continuum(const Space& space, const Scene& scene, const World& world, const Communicator& ranks,
            Timings& timings, std::uint64_t ground_seed);
  // `support_blocks` is called after the points are made, and before their stress is relaxed.
  void start(const Scene& scene, const World& world, std::vector<Obstacle> obstacles,
             const std::function<void()>& support_blocks);
  void restore(const SavedState& saved, double time, double last_dt);
  void save(Snapshot& snapshot);

  // A name such as "since_repacked" keeps its old spelling, so that old checkpoints open.
  static void serialize(auto& self, const auto& visit) {
    visit("since_repacked", self.since_volume_correction_);
    visit("top_speed", self.top_speed_);
    visit("lead", self.points_.leapfrog.lead, kMayBeAbsent);
    visit("initial", self.stats_.initial);
    visit("exited", self.stats_.exited);
    visit("exited_mass", self.exited_mass_);
    visit("point_steps", self.stats_.steps);
    visit("added", self.stats_.added);
    visit("woken", self.stats_.woken);
    visit("settled", self.stats_.settled);
    visit("solves", self.stats_.solves);
    visit("iterations", self.stats_.iterations);
    visit("set_ups", self.stats_.set_ups, kMayBeAbsent);
  }

  // A step has two halves. Between them the grid holds velocities, which blocks may change.
  void update_grid(double time, double dt, const water::ImmersedBodies& bodies);
  // Gravity as it is felt in a step from that time on, while the ground may shake.
  Vec3 gravity_in(double time, double dt) const {
    return world_view_.gravity - shaking_.mean_acceleration(time, time + dt);
  }
  Array<Vec4> strengths(const int* wanted) {
    return find_strengths(space_, points_, grid_, wanted);
  }
  Array<Vec4> centroids(const Array<NodeMarks>& wanted) {
    return find_centroids(space_, points_, grid_, wanted);
  }
  // Solves for the water's pressure and sets those bodies' loads. It is called after the blocks
  // have met the solids.
  void solve_pressure(double time);
  // This follows the solve, and all that blocks do to the grid.
  void drag_on_stems();
  // Does the G2P of the step that ends at this time, and the P2G of the next. The P2G is repeated
  // if the next step turns out to have another length.
  void advance_points(double time, double next_dt);

  // Adds what has flowed in between the two times.
  void add_inflow(double from, double to);
  // Sorts the points into their tiles, adds the new ones, and removes those past an open face.
  void sort_points(std::span<const NewPoint> new_points = {});

  // Between steps. Takes this rank's velocities in the order of read(), and wakes the batches in
  // which they differ. Returns whether any do, on any rank.
  bool set_velocities(std::span<const double> velocities, std::span<const Material> materials);

  // These are for a scene whose tiles sleep. update_sleep() comes first, then exchange_points() if
  // there is anything to exchange, and then set_quiet_steps().
  void update_sleep(int steps);
  std::span<const Batch> batches() const { return points_.batches.host(); }
  std::vector<SettlingPoint> settling_points(const std::vector<int>& chosen) const {
    return read_settling_points(space_, points_, chosen);
  }
  // Removes this rank's `settled` batches, which are in ascending order. Adds the `woken` points,
  // which are the same on all ranks.
  void exchange_points(std::span<const int> settled, std::span<const NewPoint> woken);
  void set_quiet_steps(std::span<const int> quiet_steps);
  // Whether a point is awake on any rank.
  bool any_awake() const { return awake_ > 0; }

  bool has_water() const { return fluid_.has_value(); }
  bool has_solids() const { return !fluid_ || fluid_->has_solids(); }
  bool has_inflows() const { return !inflows_.empty(); }
  // It is null without water.
  const water::FluidSolver* fluid() const { return fluid_ ? &*fluid_ : nullptr; }
  Observers& observers() { return observers_; }

  const Grid& grid() const { return grid_; }
  const StepLimits& limits() const { return limits_; }
  double top_speed() const { return max(top_speed_, inflows_.top_speed()); }
  PointStats stats() const { return stats_; }
  // Collective. The totals are about the local origin.
  Totals totals() const;
  std::int64_t local_count() const { return points_.count; }
  std::vector<double> read(const PointColumn& column) const {
    return read_column(space_, points_, column, origin_);
  }
  std::vector<double> read_state(const PointField& variable) const {
    return read_variable(space_, points_, variable);
  }
  // Collective.
  std::vector<NodeRecord> nodes() { return sample_nodes(space_, points_, grid_, origin_); }

 private:
  // The two halves of the grid update, between which the faces of the domain are met.
  void gather_momenta(double dt);
  void update_nodes(double dt, double damping_factor, const water::ImmersedBodies& bodies);
  void fit_dashpots();
  // Returns whether a point has strayed.
  bool g2p2g(TransferPlan plan);
  void g2p2g_passes(const TransferPlan& plan, bool at_border);
  // With a slack in cells.
  Keep kept(double slack) const;
  void sort_strays();
  void sort_with(SortRequest request);
  void relax_initial_stress(double depth);
  // This follows any change in which tiles hold points.
  void rebuild_grid();
  void count_awake();
  std::string fastest_point() const;

  Space space_;
  const Communicator& ranks_;
  Timings& timings_;
  const Shaking& shaking_;
  Vec3 origin_;
  WorldView world_view_;
  Box keep_;
  StepLimits limits_;
  int water_;
  Inflows inflows_;
  BodyContact contact_;

  Partition partition_;
  Points points_;
  Grid grid_;
  DualArray<TransferStatus> status_;
  std::optional<TileSleep> sleep_;
  std::optional<water::FluidSolver> fluid_;
  std::optional<AbsorbingFaces> absorbing_;
  std::optional<StemDrag> stems_;
  Observers observers_;

  double dt_ = 0;
  Vec3 gravity_;                        // as felt in this step
  double p2g_dt_ = 0;                   // the step whose momenta are on the grid, or 0
  double since_volume_correction_ = 0;  // s
  double top_speed_ = 0;
  std::int64_t awake_ = 0;
  std::vector<bool> was_asleep_;  // each batch, when they were last counted
  PointStats stats_;
  double exited_mass_ = 0;
};

}  // namespace scree::mpm

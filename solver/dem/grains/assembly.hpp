// The soft-sphere discrete element method (Cundall and Strack 1979) for a scene's grains.
#pragma once

#include "scree/solver/core/module.hpp"
#include "scree/solver/dem/grains/body_forces.hpp"
#include "scree/solver/dem/grains/flow_meters.hpp"
#include "scree/solver/dem/grains/insertion.hpp"
#include "scree/solver/dem/grains/records.hpp"
#include "scree/solver/dem/grains/sleep.hpp"
#include "scree/solver/dem/grains/verlet_list.hpp"
#include "scree/solver/dem/grains/walls.hpp"
#include "scree/solver/parallel/ghost_search.hpp"
#include "scree/solver/parallel/halo_exchange.hpp"
#include "scree/solver/parallel/partition.hpp"

namespace scree::grains {

// The sums over one sphere's contacts in a slow update, in fixed point.
struct SlowSums {
  FixedVec3 force;
  std::int64_t pressed;  // the sum of the forces' magnitudes
  std::int64_t water, cover;
};

// The state has the same bits on any number of ranks and threads, because forces are summed in
// fixed point and no result depends on when a neighbour list was built.
class Assembly final : public Module {
 public:
  explicit Assembly(const ModuleContext& context);

  std::any solver() override { return this; }
  void start() override;
  void restore(const SavedState& saved, double last_dt) override;
  void save(Snapshot& snapshot) override;
  static void serialize(auto& self, const auto& visit) {
    visit("steps", self.steps_);
    visit("lid_mass", self.lid_.mass);
    visit("lid_speed", self.lid_.speed);
    visit("audited_at", self.slow_update_time_);
  }

  StepRequest stable_step(const StepRequest& earlier) override;
  // Computes the forces, moves the grains, and adds to the blocks' loads.
  void load_bodies(const TimeStep& step) override;
  // Applies and clears the loads. Returns the speed of the fastest sphere, or infinity if any speed
  // is not a number. It is public only because nvcc allows no kernel in a private function.
  double integrate(double time, double dt);
  // Updates the ghosts, the lists, insertion and sleep.
  void end_substep(const TimeStep& step) override;
  bool at_rest() const override {
    return sleep_.at_rest(time_) && !insertion_.is_pouring() && !is_water_spreading_ &&
           body_forces_.is_steady(time_);
  }

  std::vector<Channel> channels() override;
  void add_totals(Totals& totals) override;
  void add_probes(std::vector<double>& row) override;
  void add_flow(FlowRecord& flow) override { meters_.add_flow(space_, time_, flow); }
  void add_summary(std::vector<SummaryItem>& items) override;
  std::string count_text() override;

  StoreView store() const { return store_.view(); }
  // These two are collective. The picture and the cells are this rank's share.
  GrainStats stats();
  std::vector<CellRecord> cells();
  Picture picture();
  Vec3 cell_edges() const;

 private:
  struct Observation;

  // A lid is a population that sinks and rises as one rigid body under a given pressure.
  struct Lid {
    double weight = 0;  // N
    double mass = 0;    // kg, or 0 without a lid
    double speed = 0;   // m/s, upwards
  };

  void store_history();
  // Replaces this rank's grains, migrates them to their owners and builds the lists.
  void distribute(std::vector<Grain> grains);
  // Does that with the present grains and the `arrivals`, which are the same on all ranks.
  void redistribute(const std::vector<Grain>& arrivals);
  void migrate(std::vector<Grain>& grains);
  void find_ghosts();
  void update_ghosts() { halo_.update(space_, store_.view().spheres); }
  void build_lists();
  void skip_sleepers();
  // Runs every kReviewSteps steps. It inserts and removes grains, and decides which sleep.
  void review();
  void slow_update(const BodyForceView& field);
  // Returns the columns of a stress probe, from the grains whose centres are in the box.
  std::vector<double> stress_in(const Box& box, const std::vector<GrainRecord>& grains) const;

  Space space_;
  const Scene& scene_;
  const Clock& clock_;
  dem::Blocks& blocks_;
  const Communicator& ranks_;
  Timings& timings_;
  Vec3 origin_;
  bool is_water_spreading_ = false;  // true if the populations differ in moisture

  Scales scales_;
  StepRequest request_;
  ParameterStore params_;
  BodyForces body_forces_;
  GrainStore store_;
  VerletList pairs_;
  Walls walls_;
  Partition partition_;
  GhostSearch ghost_search_;
  HaloExchange halo_;
  Insertion insertion_;
  FlowMeters meters_;
  Sleep sleep_;
  Array<SlowSums> slow_sums_;
  Lid lid_;
  DualArray<int> crushed_;

  double time_ = 0, slow_update_time_ = 0;
  std::int64_t steps_ = 0;
  std::int64_t grain_steps_ = 0;  // on this rank
  double travel_ = 0;             // m, a bound on how far any sphere has moved since the last build
  int lists_ = 0;                 // builds since the last migration
};

}  // namespace scree::grains

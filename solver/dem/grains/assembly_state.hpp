// The parts of an Assembly, which its three source files share.
#pragma once

#include "scree/solver/dem/grains/assembly.hpp"
#include "scree/solver/dem/grains/coarse_graining.hpp"
#include "scree/solver/dem/grains/decomposition.hpp"
#include "scree/solver/dem/grains/flow_meters.hpp"
#include "scree/solver/dem/grains/insertion.hpp"
#include "scree/solver/dem/grains/slow_update.hpp"
#include "scree/solver/dem/grains/walls.hpp"

namespace scree::grains {

// A lid is a population that sinks and rises as one rigid body under a given pressure.
struct Lid {
  double weight = 0;  // N
  double mass = 0;    // kg, or 0 without a lid
  double speed = 0;   // m/s, upwards
};

struct AssemblyState {
  AssemblyState(const Scene& scene, const World& world, dem::Blocks& all_blocks,
                const Communicator& all_ranks, Timings& all_timings);

  static void serialize(auto& self, const auto& visit) {
    visit("steps", self.steps);
    visit("lid_mass", self.lid.mass);
    visit("lid_speed", self.lid.speed);
    visit("audited_at", self.slow_update_time);
  }

  int ids() const { return insertion.placed() * scales.max_pebbles; }
  void store_history();
  // Replaces this rank's grains, migrates them to their owners and builds the lists.
  void distribute(std::vector<Grain> grains);
  // Does that with the present grains and the `arrivals`, which are the same on all ranks.
  void redistribute(const std::vector<Grain>& arrivals);
  void build_lists();
  void skip_sleepers();
  // Runs every kReviewSteps steps. It inserts and removes grains, and decides which sleep.
  void review();

  Space space;
  dem::Blocks& blocks;
  const Communicator& ranks;
  Timings& timings;
  Vec3 origin, gravity;
  std::vector<Probe> probes;
  double spreading_time;
  bool is_water_spreading = false;  // true if the populations differ in moisture

  Scales scales;
  ParameterStore params;
  CoarseGrid cells;
  BodyForces body_forces;
  GrainStore store;
  VerletList pairs;
  Walls walls;
  Decomposition decomposition;
  Insertion insertion;
  FlowMeters meters;
  Sleep sleep;
  Array<SlowSums> slow_sums;
  Lid lid;
  DualArray<int> crushed;

  double time = 0, slow_update_time = 0;
  std::int64_t steps = 0;
  std::int64_t grain_steps = 0;  // on this rank
  double travel = 0;             // m, a bound on how far any sphere has moved since the last build
  int lists = 0;                 // builds since the last migration
};

}  // namespace scree::grains

// What an Assembly is made of.
#pragma once

#include "scree/solver/dem/spheres/assembly.hpp"
#include "scree/solver/dem/spheres/coarse_graining.hpp"
#include "scree/solver/dem/spheres/decomposition.hpp"
#include "scree/solver/dem/spheres/flow_meters.hpp"
#include "scree/solver/dem/spheres/insertion.hpp"
#include "scree/solver/dem/spheres/slow_update.hpp"
#include "scree/solver/dem/spheres/walls.hpp"

namespace scree::grains {

// The grains that sink and rise as one, under a pressure.
struct Lid {
  double weight = 0;  // N
  double mass = 0;    // 0 without one
  double speed = 0;   // up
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
  // Takes these in place of all that the rank has.
  void distribute(std::vector<Grain> grains);
  // `arrivals` are the same on all ranks.
  void redistribute(const std::vector<Grain>& arrivals);
  void build_lists();
  void skip_sleepers();
  void review();

  Space space;
  dem::Blocks& blocks;
  const Communicator& ranks;
  Timings& timings;
  Vec3 origin, gravity;
  std::vector<Probe> probes;
  double spreading_time;
  bool is_water_spreading = false;  // its lots are not all as moist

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
  double travel = 0;             // m, at most, of any sphere since the lists
  int lists = 0;                 // since the grains were regrouped
};

}  // namespace scree::grains

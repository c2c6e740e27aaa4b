// What an Assembly is made of.
#pragma once

#include "scree/solver/dem/spheres/assembly.hpp"
#include "scree/solver/dem/spheres/audit.hpp"
#include "scree/solver/dem/spheres/averages.hpp"
#include "scree/solver/dem/spheres/border.hpp"
#include "scree/solver/dem/spheres/gates.hpp"
#include "scree/solver/dem/spheres/readings.hpp"
#include "scree/solver/dem/spheres/supply.hpp"
#include "scree/solver/dem/spheres/walls.hpp"

namespace scree::grains {

// The grains that sink and rise as one, under a pressure.
struct Lid {
  double weight = 0;  // N
  double mass = 0;    // 0 without one
  double speed = 0;   // up
};

struct Assembly::Parts {
  Parts(const Scene& scene, const World& world, rigid::Blocks& all_blocks, const Ranks& all_ranks,
        Timings& all_timings);

  static void each_saved(auto& self, const auto& visit) {
    visit("steps", self.steps);
    visit("lid_mass", self.lid.mass);
    visit("lid_speed", self.lid.speed);
    visit("audited_at", self.audited_at);
  }

  int ids() const { return supply.placed() * scales.most_lobes; }
  void remember();
  // Takes these in place of all that the rank has.
  void hold(Holding holding);
  // `arrivals` are the same on all ranks.
  void regroup(const std::vector<Grain>& arrivals);
  void list();
  void skip_sleepers();
  void review();
  Reading read();

  Space space;
  rigid::Blocks& blocks;
  const Ranks& ranks;
  Timings& timings;
  Vec3 origin, gravity;
  std::vector<Probe> probes;
  double spreading_time;
  bool is_soaking;  // its lots are not all as moist

  Scales scales;
  Rulebook rules;
  Cells cells;
  Weather weather;
  Store store;
  Pairs pairs;
  Walls walls;
  Border border;
  Supply supply;
  Gates gates;
  Sleep sleep;
  Audit audit;
  Lid lid;
  Mirrored<int> crushed;

  double time = 0, audited_at = 0;
  std::int64_t steps = 0;
  std::int64_t grain_steps = 0;  // on this rank
  double travel = 0;             // m, at most, of any sphere since the lists
  int lists = 0;                 // since the grains were regrouped
};

}  // namespace scree::grains

// Counts the grains that pass the probes of flow and discharge and the scene's lines, and those
// that lie in its zones.
#pragma once

#include "scree/solver/core/flow_record.hpp"
#include "scree/solver/core/schedule.hpp"
#include "scree/solver/dem/grains/grain_store.hpp"
#include "scree/solver/parallel/communicator.hpp"
#include "scree/solver/scene/flow_plane.hpp"
#include "scree/solver/terrain/world.hpp"

namespace scree::grains {

// One rank's sums for a gate, a line or a zone, in fixed point.
struct Tally {
  std::int64_t mass = 0, water = 0, volume = 0;
  double arrival = kInfinity;  // s
};

struct FlowMetersView {
  const Box* gates;  // as flow_plane() gives them
  int gate_count;
  PlanIndexView lines;
  Tally* tallies;  // of the gates, then of the lines, and then of the zones
  FixedPoint volume;

  SCREE_INLINE void add(int meter, int sign, const Parameters& params, const Sphere& grain,
                        double time) const {
    Tally& tally = tallies[meter];
    params.add(tally.mass, sign * params.mass.count(grain.mass));
    params.add(tally.water, sign * params.mass.count(kWaterDensity * grain.water));
    params.add(tally.volume, sign * volume.count(grain.volume()));
    Kokkos::atomic_fetch_min(&tally.arrival, time);
  }

  // Takes a grain that will have moved to a place by this time.
  SCREE_INLINE void count_move(const Parameters& params, const Sphere& grain, Vec3 to,
                               double time) const {
    for (int n = 0; n < gate_count; ++n) {
      if (const int sign = crossing_sign(gates[n], grain.position, to); sign != 0)
        add(n, sign, params, grain, time);
    }
    lines.each_crossing(plan(grain.position), plan(to), [&](const PlanCrossing& crossing) {
      const int sign = dot(plan(to - grain.position), crossing.normal) > 0 ? 1 : -1;
      add(gate_count + crossing.owner, sign, params, grain, time);
    });
  }
};

// Rates are means over windows of the probes' interval. Zones are counted at the end of each.
class FlowMeters {
 public:
  // The scene, the world, the store and the ranks must outlive the meters.
  FlowMeters(const Scene& scene, const World& world, const GrainStore& store, FixedPoint mass,
             const Communicator& ranks);

  FlowMetersView view() const;

  // All the rest are collective.
  void after_step(const Space& space, double time, double dt);
  void add_probes(const Space& space, std::vector<double>& row);
  void add_flow(const Space& space, double time, FlowRecord& flow);

  void save(const Space& space, Snapshot& snapshot);
  void restore(const SavedState& saved, double time, double dt);

 private:
  // Over all ranks, in kg, m3 and s. The names in a checkpoint are older than lines and zones.
  struct Meter {
    double mass = 0, water = 0, volume = 0, arrival = kInfinity;
    double earlier_mass = 0, earlier_volume = 0;  // at the start of the window
    double mass_rate = 0, discharge = 0;          // in the last complete window
    double peak = 0;                              // of the discharge, or of a zone's volume

    static void serialize(auto& self, const auto& visit) {
      visit("passed", self.mass);
      visit("earlier", self.earlier_mass);
      visit("rates", self.mass_rate);
      visit("water", self.water, kMayBeAbsent);
      visit("volume", self.volume, kMayBeAbsent);
      visit("earlier_volume", self.earlier_volume, kMayBeAbsent);
      visit("discharge", self.discharge, kMayBeAbsent);
      visit("arrival", self.arrival, kMayBeAbsent);
      visit("peak", self.peak, kMayBeAbsent);
    }
  };

  // The meters with their present sums. Those of the zones are the last count's, unless a time is
  // given for a new one.
  std::vector<Meter> read(const Space& space, std::optional<double> count_zones_at = {});
  int first_zone() const { return gates_.size() + static_cast<int>(scene_.lines.size()); }

  const Scene& scene_;
  const GrainStore& store_;
  const Communicator& ranks_;
  MapFeaturesView features_;
  FixedPoint mass_, volume_;
  DualArray<Box> gates_;
  DualArray<Tally> tallies_;
  std::vector<Meter> meters_;
  Schedule windows_;
  double since_ = 0;
};

}  // namespace scree::grains

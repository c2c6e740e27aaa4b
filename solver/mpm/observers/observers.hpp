// Everything that measures the points without acting on them: probes, lines, zones and the map.
#pragma once

#include "scree/solver/mpm/observers/crossings.hpp"
#include "scree/solver/mpm/observers/flow_observer.hpp"
#include "scree/solver/mpm/observers/loads.hpp"
#include "scree/solver/mpm/observers/water_gauges.hpp"

namespace scree::mpm {

// Every call is collective.
class Observers {
 public:
  // All arguments but the world must outlive them.
  Observers(const Space& space, const Scene& scene, const World& world, const Points& points,
            const Grid& grid, const Communicator& ranks);

  // Once the points have been made.
  void start();
  // After every step, whether the points have taken it or not.
  void end_step(double time, double dt, double top_speed);

  Loads& loads() { return loads_; }
  Crossings& crossings() { return crossings_; }

  void add_probes(std::vector<double>& row);
  void add_flow(FlowRecord& flow, std::span<const LayerGain> gains);

  void save(Snapshot& snapshot);
  void restore(const SavedState& saved, double time, double dt);

 private:
  std::vector<double> read(int index);

  Space space_;
  const Scene& scene_;
  const Points& points_;
  const Grid& grid_;
  const Communicator& ranks_;
  Vec3 origin_;
  double time_ = 0;
  Loads loads_;
  Crossings crossings_;
  FlowObserver flow_;
  std::vector<WaterGauge> gauges_;  // one for each probe
  std::vector<double> traced_;      // likewise: the id of a tracer's point
};

}  // namespace scree::mpm

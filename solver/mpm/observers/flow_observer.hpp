// Samples a flow on the map and in the zones, each time that it may have moved by half a cell.
#pragma once

#include "scree/solver/mpm/observers/flow_map.hpp"

namespace scree::mpm {

// Every call is collective.
class FlowObserver {
 public:
  FlowObserver(const Space& space, const Scene& scene, const World& world, GridGeometry spacing,
               const Communicator& ranks);

  // `travel` is how far the fastest point has moved in the step, in m.
  void after_step(const Points& points, const Grid& grid, double time, double travel);
  // Adds the cells and the zones. It takes a last sample, on which no later one depends.
  void add_to(FlowRecord& flow, const Points& points, const Grid& grid, double time,
              std::span<const LayerGain> gains) const;

  void save(Snapshot& snapshot) const;
  void restore(const SavedState& saved);

  // It is public because nvcc allows no kernel in a private function.
  void sample(const Points& points, const Grid& grid, double time);

 private:
  struct ZoneCount {
    FlowCount count;

    static void serialize(auto& self, const auto& visit) { visit("counts", self.count); }
  };

  Space space_;
  const Communicator& ranks_;
  GridGeometry spacing_;
  PlanIndexView areas_;
  std::optional<FlowMap> map_;
  std::vector<ZoneCount> zones_;
  double stride_;                 // m between samples
  double travelled_ = kInfinity;  // m since the last
};

}  // namespace scree::mpm

// The probes of force and moment, as blocks and grains fill them.
#pragma once

#include "scree/solver/core/interval_mean.hpp"
#include "scree/solver/dem/bodies/block.hpp"
#include "scree/solver/terrain/world.hpp"

namespace scree::dem {

// One of those probes, about the world's origin.
struct LoadGauge {
  Box box;
  int structure;  // or Probe::kNone, for whatever stands still in the box
  Vec3 centre;
  bool is_moment;

  // `slack` lets a box end exactly at a surface, in m.
  SCREE_INLINE bool takes(int loaded_structure, Vec3 place, double slack) const {
    return structure == Probe::kNone ? box.grown(slack).contains(place)
                                     : structure == loaded_structure;
  }
  // The load's moment is about the place.
  SCREE_INLINE Vec3 reading(const Wrench& load, Vec3 place) const {
    return is_moment ? cross(place - centre, load.force) + load.torque : load.force;
  }
};

class LoadProbes {
 public:
  // `group` is their place in a checkpoint.
  LoadProbes(const Scene& scene, const World& world, const char* group);

  int size() const { return gauges_.size(); }
  const LoadGauge* gauges(Side side) const { return gauges_.data(side); }

  // Takes each gauge's mean over the step that ends at this time, summed over the ranks.
  void add_step(std::span<const Vec3> readings, double time, double dt);
  void add_to(std::vector<double>& row) const;

  void save(Snapshot& snapshot) const { snapshot.add_all<IntervalMean>(group_, means_); }
  void restore(const SavedState& saved);

 private:
  std::string group_;
  double interval_;
  DualArray<LoadGauge> gauges_;
  std::vector<int> columns_;
  std::vector<IntervalMean> means_;
};

}  // namespace scree::dem

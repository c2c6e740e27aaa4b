// Counts the mass of grains that passes the flow probes.
#pragma once

#include "scree/solver/core/schedule.hpp"
#include "scree/solver/dem/grains/parameters.hpp"
#include "scree/solver/parallel/communicator.hpp"

namespace scree::grains {

// The meter is the middle plane of a box, across its thinnest side.
struct FlowMeter {
  Box box;
  int axis;
  std::int64_t passed;  // the mass on this rank, in fixed point

  // Returns 1 for a move through the plane towards +x, +y or down, -1 for a move back, or else 0.
  SCREE_INLINE int crossing(Vec3 from, Vec3 to) const {
    const double level = box.centre()[axis];
    if ((from[axis] < level) == (to[axis] < level)) return 0;
    const int sign = (to[axis] > from[axis]) == (axis == 2) ? -1 : 1;
    to[axis] = level;
    return box.contains(to) ? sign : 0;
  }
};

class FlowMeters {
 public:
  // The ranks must outlive the meters.
  FlowMeters(const Scene& scene, Vec3 origin, FixedPoint mass, const Communicator& ranks);

  Array<FlowMeter> on_device() const { return meters_.device(); }

  // All of these are collective.
  void after_step(const Space& space, double time, double dt);
  std::vector<double> passed(const Space& space);  // kg
  void save(const Space& space, Snapshot& snapshot);
  void restore(const SavedState& saved, double time, double dt);

  // The flow rates in the last complete window, in kg/s.
  const std::vector<double>& rates() const { return rates_; }

 private:
  const Communicator& ranks_;
  FixedPoint mass_;
  DualArray<FlowMeter> meters_;
  Schedule windows_;
  double since_ = 0;
  std::vector<double> earlier_, rates_;
};

}  // namespace scree::grains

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
  FlowMeters(const Scene& scene, Vec3 origin, FixedPoint mass, const Communicator& ranks)
      : ranks_(ranks), mass_(mass), windows_(scene.watch.probe_interval) {
    for (const Probe& probe : scene.probes) {
      if (probe.quantity != ProbeQuantity::kFlow) continue;
      Box box = probe.box.shifted(-origin);
      if (scene.domain && scene.domain->plane_strain)
        box.low.y = -kInfinity, box.high.y = kInfinity;
      meters_.host.push_back({box, longest_axis(-box.size()), 0});
    }
    meters_.to_device();
    earlier_ = rates_ = std::vector<double>(meters_.host.size());
    windows_.mark(0, 0);
  }

  Array<FlowMeter> on_device() const { return meters_.device(); }

  // This and the next three are collective.
  void after_step(const Space& space, double time, double dt) {
    if (rates_.empty() || !windows_.due(time, dt)) return;
    windows_.mark(time, dt);
    const std::vector<double> now = passed(space);
    for (std::size_t n = 0; n < now.size(); ++n)
      rates_[n] = (now[n] - earlier_[n]) / (time - since_);
    earlier_ = now;
    since_ = time;
  }

  // The mass in kg that has passed each meter.
  std::vector<double> passed(const Space& space) {
    std::vector<double> masses;
    masses.reserve(rates_.size());
    for (const FlowMeter& meter : meters_.to_host(space))
      masses.push_back(mass_.value(meter.passed));
    ranks_.allreduce(masses, Reduction::kSum);
    return masses;
  }

  void save(const Space& space, Snapshot& snapshot) {
    snapshot.add_one("gates/windows", windows_);
    snapshot.add("gates/since", 1, {since_});
    snapshot.add("gates/passed", 1, passed(space));
    snapshot.add("gates/earlier", 1, earlier_);
    snapshot.add("gates/rates", 1, rates_);
  }

  void restore(const SavedState& saved, double time, double dt) {
    windows_.resume(saved, "gates/windows", time, dt);
    since_ = saved.read_all("gates/since").at(0);
    if (rates_.empty()) return;
    windows_.mark(time, dt);
    const std::array all{RowRange{0, std::ssize(rates_)}};
    earlier_ = saved.read("gates/earlier", 1, all);
    rates_ = saved.read("gates/rates", 1, all);
    const std::vector<double> masses = saved.read("gates/passed", 1, all);
    for (std::size_t n = 0; n < masses.size(); ++n)
      meters_.host[n].passed = ranks_.rank() == 0 ? mass_.count(masses[n]) : 0;
    meters_.to_device();
  }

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

// Counts the mass that passes the probes of flow.
#pragma once

#include "scree/solver/core/schedule.hpp"
#include "scree/solver/dem/spheres/rules.hpp"
#include "scree/solver/parallel/ranks.hpp"

namespace scree::grains {

// The middle plane of a box, across its thinnest side.
struct Gate {
  Box box;
  int axis;
  std::int64_t passed;  // in quanta, on this rank

  // 1 for a way through it towards +x, +y or down, and -1 for one back.
  SCREE_INLINE int crossing(Vec3 from, Vec3 to) const {
    const double level = box.centre()[axis];
    if ((from[axis] < level) == (to[axis] < level)) return 0;
    const int sign = (to[axis] > from[axis]) == (axis == 2) ? -1 : 1;
    to[axis] = level;
    return box.contains(to) ? sign : 0;
  }
};

class Gates {
 public:
  // The ranks outlive it.
  Gates(const Scene& scene, Vec3 origin, Quantum mass, const Ranks& ranks);

  Array<Gate> on_device() const { return gates_.device(); }

  // All of these are collective.
  void after_step(const Space& space, double time, double step);
  std::vector<double> passed(const Space& space);  // kg
  void save(const Space& space, Snapshot& snapshot);
  void restore(const Saved& saved, double time, double step);

  // kg/s, in the last window that is over.
  const std::vector<double>& rates() const { return rates_; }

 private:
  const Ranks& ranks_;
  Quantum mass_;
  Mirrored<Gate> gates_;
  Schedule windows_;
  double since_ = 0;
  std::vector<double> earlier_, rates_;
};

}  // namespace scree::grains

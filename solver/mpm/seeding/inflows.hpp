// Points that enter during the run, a layer at a time. They depend only on the time, so a
// checkpoint holds nothing of them.
#pragma once

#include "scree/solver/mpm/points/points.hpp"
#include "scree/solver/mpm/seeding/fills.hpp"

namespace scree::mpm {

class Inflows {
 public:
  Inflows(const Scene& scene, const World& world);

  bool empty() const { return inlets_.empty(); }
  double top_speed() const { return top_speed_; }
  // The points that enter between two times, where they are at the later one.
  std::vector<NewPoint> between(double from, double to, double lead) const;

 private:
  struct Inlet {
    FillLattice lattice;
    double until;
    int axis;
    std::vector<Vec3> sites;  // on its face, but not in the terrain
  };

  std::vector<Inlet> inlets_;
  double first_id_ = 0, top_speed_ = 0;
};

}  // namespace scree::mpm

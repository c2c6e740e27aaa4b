// Points that enter during the run, a layer at a time. They depend only on the time, so a
// checkpoint holds nothing of them.
#pragma once

#include "scree/solver/mpm/points/points.hpp"
#include "scree/solver/mpm/seeding/fills.hpp"

namespace scree::mpm {

// How the flow through an inlet's face is shared among the rows of nodes that cross it.
struct FaceShares {
  int axis;  // along which they run
  Vec3 first, counts;
  const double* shares;  // in faces of a cell

  SCREE_INLINE double at(Vec3 node, double cell) const {
    double index = 0;
    for (int a = 0; a < 3; ++a) {
      const double along = a == axis ? 0 : floor(node[a] / cell + 0.5) - first[a];
      if (along < 0 || along >= counts[a]) return 0;
      index = index * counts[a] + along;
    }
    return shares[static_cast<int>(index)];
  }
};

// The face of an inflow, as far as it is clear of the terrain.
class Inlet {
 public:
  // The lattice is the inflow's own, or that of the water in its pores. The fill outlives it.
  Inlet(const Scene& scene, int fill, const FillLattice& lattice, const World& world);

  const FillLattice& lattice() const { return lattice_; }
  const Fill& fill() const { return *fill_; }
  const std::vector<Vec3>& sites() const { return sites_; }
  // Its shares are on the device, and add up to the area of the sites.
  FaceShares face() const;

  // How long it would take at the lattice's velocity to pass all that has flowed by this time.
  double flowing_time(double time) const;
  // The mean share of that velocity at which it flows in a step.
  double speed_share(double from, double to) const;
  double layers_per_second() const {
    return fabs(lattice_.velocity[face_.axis]) / lattice_.pitch[face_.axis];
  }

 private:
  void share_face(const Scene& scene, const WorldView& world, double level, double area);

  const Fill* fill_;
  FillLattice lattice_;  // With a hydrograph, its velocity is that of the peak.
  std::vector<Vec3> sites_;
  FaceShares face_;
  DualArray<double> shares_;
};

class Inflows {
 public:
  Inflows(const Scene& scene, const World& world);

  bool empty() const { return inlets_.empty(); }
  std::span<const Inlet> inlets() const { return inlets_; }
  double top_speed() const { return top_speed_; }
  // The points that enter between two times, where they are at the later one.
  std::vector<NewPoint> between(double from, double to, double lead) const;

 private:
  std::vector<Inlet> inlets_;
  double first_id_ = 0, top_speed_ = 0;
};

}  // namespace scree::mpm

// Frictional contact between bodies of points, as in multi-material MPM (Bardenhagen, Brackbill and
// Sulsky 2000). Blocks, water and the boundary act on the common nodes, and so on all bodies alike.
#pragma once

#include "scree/solver/mpm/grid/grid.hpp"

namespace scree::mpm {

class BodyContact {
 public:
  BodyContact(const Scene& scene, const World& world);

  int body_count() const { return frictions_.size(); }

  // Before the grid's update. Gives the common nodes the mass and momentum of all their bodies.
  static void join_momenta(const Space& space, const Grid& grid);
  // Collective, and just before G2P. Finds the velocity of each body from its own momentum, from
  // what has happened to the common node, and from its contacts.
  void part_velocities(const Space& space, const Points& points, Grid& grid) const;

 private:
  DualArray<double> frictions_;
};

}  // namespace scree::mpm

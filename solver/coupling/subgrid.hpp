// Bodies that are too small for the grid, in the solids and the water around them. This is the
// unresolved coupling of CFD-DEM, with a yield force for the solids.
//
// A body feels the mean state of the nodes in its stencil, and those take the opposite impulse, so
// momentum is kept. The impulse is implicit in both velocities. Bodies that share a node split its
// mass among them, so any number of them is stable.
#pragma once

#include "scree/solver/dem/bodies/block_halo.hpp"
#include "scree/solver/mpm/continuum.hpp"

namespace scree::coupling {

struct SubgridBody {
  Vec3 position;
  double volume = 0;  // m3; 0 for one that takes no part
  double sphericity = 1;
  double inverse_mass = 0, inverse_inertia = 0;
  Vec3 velocity;        // at the start of the step
  dem::Twist unloaded;  // at its end, if nothing touched the body
  bool meets_solids = true;
  // m/s2, that the water's nodes lose for each unit of their weight. It is renewed in each step.
  Vec3 water_reaction;

  // These are found.
  dem::Wrench from_solids, from_water;

  SCREE_INLINE Box stencil(const mpm::GridGeometry& spacing) const {
    const Vec3 place{position.x, spacing.planar ? 0 : position.y, position.z};
    return Box{place, place}.grown(mpm::kSplineReach * spacing.cell);
  }
};

// Sums over a body's stencil, of one phase. Each term has its node's weight.
struct PhaseSums {
  double mass = 0;
  Vec3 momentum, old_momentum;  // at the end of the step and at its start
  double shared_mass = 0;       // each node's, times the volume of all the bodies on it
  double filled = 0;            // the share of the stencil that the phase takes up
  double closed = 0;            // and that the boundary does
  double plain_mass = 0;        // without the greater weights of nodes at the boundary

  SCREE_INLINE void operator+=(const PhaseSums& other) {
    mass += other.mass, momentum += other.momentum, old_momentum += other.old_momentum;
    shared_mass += other.shared_mass, filled += other.filled, closed += other.closed;
    plain_mass += other.plain_mass;
  }
};

struct Surroundings {
  PhaseSums solids, water;
  double strength = 0;  // Pa, times the solids' share
  double crowding = 0;  // the other bodies' share of the volume, times the water's mass

  SCREE_INLINE void operator+=(const Surroundings& other) {
    solids += other.solids, water += other.water, strength += other.strength;
    crowding += other.crowding;
  }
};

// What the nodes' velocities lose for each unit of their weight.
struct NodeKick {
  Vec3 solids, water;
};

class SubgridCoupling {
 public:
  // Before the pressure solve. It gives the water each body's last reaction, so that the pressure
  // bears the weight of a dense suspension within the same step.
  void predict(const Space& space, mpm::Continuum& points, const Array<SubgridBody>& bodies,
               double dt);
  // Collective, after that solve. It replaces those reactions. The halo joins the ranks that hold
  // each body.
  void exchange_momentum(const Space& space, mpm::Continuum& points,
                         const Array<SubgridBody>& bodies, dem::BlockHalo& halo, double dt);

 private:
  mpm::TileOverlaps search_;
  mpm::OverlapView overlaps_{};
  Array<Vec3> predicted_;  // what each node of the water has lost
  Array<int> wanted_;
  Array<double> body_volumes_;  // on each node
  Array<Surroundings> parts_, sums_;
  Array<NodeKick> kicks_;
};

}  // namespace scree::coupling

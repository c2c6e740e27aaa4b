// Two-way contact between blocks (DEM) and the grid's nodes inside them (MPM).
//
// Each node that approaches its block takes an impulse within Coulomb's cone, and the block takes
// the opposite at the same place. The impulses depend on the block's velocity, so Newton's method
// finds both together. With the block's old velocity, the step would be unstable once the nodes
// outweigh the block.
#pragma once

#include "scree/solver/dem/blocks/blocks.hpp"
#include "scree/solver/mpm/continuum.hpp"

namespace scree::coupling {

class Coupling {
 public:
  Coupling(const Space& space, const Communicator& ranks);
  ~Coupling();
  Coupling(const Coupling&) = delete;
  Coupling& operator=(const Coupling&) = delete;

  // Collective. Returns the speed of the fastest block that can reach the grid within `time`, if
  // any can.
  std::optional<double> fastest_near(const mpm::Grid& grid, const dem::Blocks& blocks, double time);

  // Collective. Changes the grid's velocities, and sets the loads of the blocks last found near it.
  void exchange_momentum(mpm::Continuum& points, dem::Blocks& blocks, double dt);

  // The blocks as the water sees them, with whatever load they have so far.
  static std::vector<water::ImmersedBody> bodies(const dem::Blocks& blocks, Vec3 gravity,
                                                 double dt);

 private:
  struct Work;
  Space space_;
  const Communicator& ranks_;
  std::unique_ptr<Work> work_;
};

}  // namespace scree::coupling

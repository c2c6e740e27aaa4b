// Stems that are thinner than a cell, as a drag on the nodes around them.
#pragma once

#include "scree/solver/mpm/water/fluid_solver.hpp"

namespace scree::mpm {

class StemDrag {
 public:
  // Collective. Slows the solids and the water on the grid, and returns the force in N that each
  // node puts on the stems. `fluid` may be null.
  Array<Vec3> apply(const Space& space, const Points& points, Grid& grid,
                    const water::FluidSolver* fluid, double dt);

 private:
  std::int64_t version_ = -1;  // of the grid that the areas were found for
  Array<int> wooded_;          // for each tile, whether any of its nodes has an area
  Array<double> areas_;        // the stems' frontal area in a unit of volume, in 1/m
  Array<Vec3> forces_;
};

}  // namespace scree::mpm

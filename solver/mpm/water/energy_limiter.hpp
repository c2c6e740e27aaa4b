// Keeps the water from gaining energy by errors of the grid.
//
// The pressure of an incompressible flow does no work. On the grid it does a little, of either
// sign, and so does the shifting of points. So each step measures the change in the water's energy,
// and takes any gain out of the motion of the water that is under pressure.
#pragma once

#include "scree/solver/mpm/water/fields.hpp"

namespace scree::water {

// Sums over points, for one step.
struct EnergyBudget {
  double gained = 0;   // J
  double mass = 0;     // kg, that the limiter acts on
  double kinetic = 0;  // J, of that mass
};

// The share of the limiter that acts at a pressure. It is whole from a cell under the surface on,
// and leaves water in free fall alone.
SCREE_INLINE double limited_share(double pressure, double cell_pressure) {
  return clamp(pressure / max(cell_pressure, 1e-9), 0.0, 1.0);
}

class EnergyLimiter {
 public:
  void begin_step(const Space& space, std::size_t tiles) {
    open_ = budgets_.zeroed(space, tiles + 1).data();
  }
  // Within a step there is a budget for each tile, to which G2P adds. Otherwise this is null.
  EnergyBudget* budgets() const { return open_; }
  // Collective. It does nothing unless a step has begun, and returns whether it slowed the points.
  bool end_step(const Space& space, const Communicator& ranks, const mpm::Points& points,
                const NodeState& fields);

 private:
  DualArray<EnergyBudget> budgets_;
  EnergyBudget* open_ = nullptr;
};

}  // namespace scree::water

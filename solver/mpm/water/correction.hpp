// The correction step of the projection: it applies the pressure to the water, the solids and the
// blocks.
#pragma once

#include "scree/solver/mpm/water/fields.hpp"

namespace scree::water {

// Each node takes the mean of its edges' changes of flux.
void find_corrections(const Space& space, const NodeList& owned, const NodeState& fields,
                      const Array<PressureCorrection>& corrections);
// Points also reach nodes in the air and in the boundary. Those take their neighbours' corrections.
void extrapolate_corrections(const Space& space, const NodeList& owned, const NodeState& fields,
                             const Array<PressureCorrection>& from,
                             const Array<PressureCorrection>& to);
// Leaves the nodes as G2P expects them. `kept` is the share of its own pressure that a point keeps.
void apply_corrections(const Space& space, const NodeList& held, const NodeState& fields,
                       const Array<PressureCorrection>& corrections, double kept);

// Sums the pressure's force and torque on each block, tile by tile.
void find_loads(const Space& space, const Array<TileShare>& shares, const NodeState& fields,
                const Array<dem::Wrench>& loads);
void sum_boundary_forces(const Space& space, const Array<TileShare>& shares,
                         const Array<Box>& boxes, const NodeState& fields,
                         const Array<dem::Wrench>& sums);

}  // namespace scree::water

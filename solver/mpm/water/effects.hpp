// Brings the pressure to bear on the water, the sand and the blocks.
#pragma once

#include "scree/solver/mpm/water/fields.hpp"

namespace scree::water {

// Each node takes the mean of its edges' changes of flux.
void find_effects(const Space& space, const NodeList& owned, const Fields& fields,
                  const Array<Effect>& effects);
// Points reach nodes in the air and in the boundary, which take their neighbours' effects.
void spread_effects(const Space& space, const NodeList& owned, const Fields& fields,
                    const Array<Effect>& from, const Array<Effect>& to);
// Leaves the nodes as the points' transfers expect them. `kept` is the share of its own pressure
// that a point keeps.
void apply_effects(const Space& space, const NodeList& held, const Fields& fields,
                   const Array<Effect>& effects, double kept);

// In N.
void find_loads(const Space& space, const Array<Share>& shares, const Fields& fields,
                const Array<rigid::Wrench>& loads);
void sum_thrusts(const Space& space, const Array<Share>& shares, const Array<Box>& boxes,
                 const Fields& fields, const Array<rigid::Wrench>& sums);

}  // namespace scree::water

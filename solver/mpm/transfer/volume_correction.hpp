// Holds the volume that sand remembers having gained to what the grid sees.
//
// A point's own memory goes astray in two ways. All the points in a cell are squeezed alike, so the
// one that has opened least props the others open. And across a gap wider than its stencil, a point
// cannot tell how far its neighbours have gone. Left alone, a pile swells at every impact.
#pragma once

#include "scree/solver/mpm/grid/grid.hpp"

namespace scree::mpm {

// In natural steps. The points of a landing pile have hardly moved in that time.
inline constexpr double kCorrectVolumesEvery = 16;

// Collective; between steps. If any points sleep, `wanted` marks the tiles that the others reach.
void correct_volumes(const Space& space, const Points& points, Grid& grid, const int* wanted);

}  // namespace scree::mpm

// Corrects the volume by which each point has opened, against the packing that the grid sees.
//
// A point's own record goes wrong in two ways. All the points in a cell are squeezed alike, so the
// one that has opened least props the others open. And across a gap wider than its stencil, a point
// cannot tell how far its neighbours have gone. Without the correction, a pile swells at every
// impact.
#pragma once

#include "scree/solver/mpm/grid/grid.hpp"

namespace scree::mpm {

// The interval in reference steps. The points of a pile that lands hardly move in that time.
inline constexpr double kCorrectVolumesEvery = 16;

// Collective, and only between steps. If any points sleep, `wanted` marks the tiles that the others
// reach.
void correct_volumes(const Space& space, const Points& points, Grid& grid, const int* wanted);

}  // namespace scree::mpm

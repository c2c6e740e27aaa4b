// Gaps in a raster that hold a number, and are not declared as nodata.
#pragma once

#include <span>

#include "scree/physics/plan.hpp"

namespace scree::io::reading {

// Refuses a patch of a value that programs write for "none", such as 0 or -999, if a wall parts it
// from all the ground around it. The grid is in metres, and the heights in `unit` metres.
void refuse_undeclared_gaps(std::span<const double> heights, const PlanGrid& grid, double unit);

}  // namespace scree::io::reading

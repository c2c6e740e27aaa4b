// Reads results off this rank's points.
#pragma once

#include "scree/solver/mpm/laws.hpp"
#include "scree/solver/mpm/points.hpp"
#include "scree/solver/records.hpp"

namespace scree::mpm {

// Potential and angular momentum are about the local origin.
Totals sum_points(const Space& space, const Points& points, const Array<Bulk>& bulks, Vec3 gravity,
                  double cell);

// Positions are shifted by `origin`.
std::vector<double> read_column(const Space& space, const Points& points, const Array<Bulk>& bulks,
                                const PointColumn& column, Vec3 origin);

}  // namespace scree::mpm

// Reads results off this rank's points.
#pragma once

#include "scree/solver/core/records.hpp"
#include "scree/solver/mpm/points/laws.hpp"
#include "scree/solver/mpm/points/points.hpp"

namespace scree::mpm {

// Potential and angular momentum are about the local origin.
// What a point takes into a layer.
struct SettlingPoint {
  Vec3 position;
  double mass;
  double dilated;
  double id;
  int material;
};

// Of these batches, one after the other.
std::vector<SettlingPoint> read_settling_points(const Space& space, const Points& points,
                                                const std::vector<int>& chosen);

Totals sum_points(const Space& space, const Points& points, const Array<BulkProperties>& bulks,
                  Vec3 gravity, double cell);

// Positions are shifted by `origin`.
std::vector<double> read_column(const Space& space, const Points& points,
                                const Array<BulkProperties>& bulks, const PointColumn& column,
                                Vec3 origin);

}  // namespace scree::mpm

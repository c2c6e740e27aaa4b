// Reads results from this rank's points.
#pragma once

#include "scree/solver/core/records.hpp"
#include "scree/solver/mpm/points/points.hpp"

namespace scree::mpm {

// What a point takes with it when it settles into a layer of soil.
struct SettlingPoint {
  Vec3 position;
  double mass, dilated, id;
  int material;
};

// The points of the chosen batches, one batch after the other.
std::vector<SettlingPoint> read_settling_points(const Space& space, const Points& points,
                                                const std::vector<int>& chosen);

// The potential energy and the angular momentum are about the local origin.
Totals sum_points(const Space& space, const Points& points, Vec3 gravity, double cell);

// Positions are shifted by `origin`.
std::vector<double> read_column(const Space& space, const Points& points, const PointColumn& column,
                                Vec3 origin);

}  // namespace scree::mpm

// Reads results from this rank's points.
#pragma once

#include "scree/solver/core/records.hpp"
#include "scree/solver/mpm/points/points.hpp"

namespace scree::mpm {

// What results show of a point.
enum class PointQuantity {
  kPosition,
  kId,
  kMaterial,
  kMass,
  kVelocity,
  kPressure,
  kSaturation,
  kPorosity,
  kStress,
  kVelocityGradient,
  kPlasticStrain,
  kDisplacement
};

struct PointColumn {
  PointQuantity quantity;
  std::string_view name;
  int components;
  bool is_integer;
};

inline constexpr PointColumn kPointPosition{PointQuantity::kPosition, "position", 3, false};

// The arrays of the "points" channel, but for the variables of the laws.
std::vector<PointColumn> point_columns(const Scene& scene);

// What a point takes with it when it settles into a layer of soil.
struct SettlingPoint {
  Vec3 position;
  double mass, plastic_volume_strain, id;
  int material;
};

// The points of the chosen batches, one batch after the other.
std::vector<SettlingPoint> read_settling_points(const Space& space, const Points& points,
                                                const std::vector<int>& chosen);

// The potential energy and the angular momentum are about the local origin.
Totals sum_points(const Space& space, const Points& points, Vec3 gravity, double cell);

// The variables of the laws that the scene's results show, each once. They have no
// `first_row`, since that differs between materials.
std::vector<PointField> own_variables(const Scene& scene);

// One of those for each point, or zero where its material lacks it. A tensor is in VTK's order.
std::vector<double> read_variable(const Space& space, const Points& points,
                                  const PointField& variable);

// Positions are shifted by `origin`.
std::vector<double> read_column(const Space& space, const Points& points, const PointColumn& column,
                                Vec3 origin);

}  // namespace scree::mpm

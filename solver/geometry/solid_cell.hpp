// The intersection of a rock mass with a convex cell, which is a fragment while the mass is cut.
#pragma once

#include <optional>

#include "scree/physics/noise.hpp"
#include "scree/solver/geometry/cut_solid.hpp"

namespace scree {

class SolidCell {
 public:
  SolidCell() = default;
  explicit SolidCell(const Shape& mass);

  const ConvexPolyhedron& cell() const { return cell_; }
  double volume() const { return volume_; }
  // Twice the volume over the area. That is a plate's thickness, or a third of a cube's side.
  double thickness() const;
  std::vector<Vec3> corners() const;
  // Found by rejection sampling, so there may be none if the solid is very thin.
  std::optional<Vec3> random_point(RandomStream& random) const;
  bool contains(Vec3 point) const;

  SolidCell below(const Plane& plane) const;
  // The part within a smaller cell, which must lie inside this one.
  SolidCell within(const ConvexPolyhedron& cell) const;

  // The share by which a convex shape around the solid exceeds its volume.
  double concavity() const;
  // A convex shape of the same volume, within the cell. For a convex mass, it is the cell itself.
  Shape shape() const;

 private:
  SolidCell(ConvexPolyhedron cell, std::optional<CutSolid> solid);
  std::vector<Plane> outer_planes() const;
  ConvexPolyhedron trimmed(std::span<const Plane> planes, double inward) const;

  ConvexPolyhedron cell_;
  std::optional<CutSolid> solid_;  // absent if the mass fills the cell
  double volume_ = 0;
};

}  // namespace scree

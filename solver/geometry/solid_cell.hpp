// A part of a mass that is being cut: what the mass has within a convex cell.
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
  // Twice the volume over the area: a plate's thickness, and a third of a cube's.
  double thickness() const;
  std::vector<Vec3> corners() const;
  // Nothing, if it is too thin to be hit.
  std::optional<Vec3> random_point(RandomStream& random) const;
  bool contains(Vec3 point) const;

  SolidCell below(const Plane& plane) const;
  // Within a cell that lies in its own.
  SolidCell within(const ConvexPolyhedron& cell) const;

  // The share by which a convex shape around it is too large.
  double concavity() const;
  // A convex shape of the same volume, within the cell. Of a convex mass, it is the piece itself.
  Shape shape() const;

 private:
  SolidCell(ConvexPolyhedron cell, std::optional<CutSolid> solid);
  std::vector<Plane> outer_planes() const;
  ConvexPolyhedron trimmed(std::span<const Plane> planes, double inward) const;

  ConvexPolyhedron cell_;
  std::optional<CutSolid> solid_;  // unless it fills the cell
  double volume_ = 0;
};

}  // namespace scree

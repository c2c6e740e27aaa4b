#include "scree/solver/geometry/shape.hpp"

#include "scree/solver/geometry/convex_hull.hpp"
#include "scree/solver/geometry/mass.hpp"

namespace scree {

Shape shape_of_surface(TriangleMesh surface) {
  const MassProperties mass = mass_properties(surface);
  for (Vec3& vertex : surface.vertices) vertex -= mass.centre;

  Shape shape;
  shape.hull = convex_hull(surface.vertices);
  shape.inner_radius = kInfinity;
  for (const HullFace& face : shape.hull.faces) {
    shape.inner_radius = min(shape.inner_radius, face.offset);
  }
  for (const Vec3& vertex : shape.hull.vertices) {
    shape.outer_radius = max(shape.outer_radius, norm(vertex));
  }
  shape.thickness = least_width(shape.hull);
  shape.volume = mass.volume;
  shape.inertia = mass.inertia;
  shape.given_centre = mass.centre;
  shape.surface = std::move(surface);
  return shape;
}

Shape shape_of_points(std::span<const Vec3> points) {
  return shape_of_surface(surface_of(convex_hull(points)));
}

}  // namespace scree

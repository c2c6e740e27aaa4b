#include "scree/solver/geometry/shape.hpp"

#include "scree/solver/core/errors.hpp"
#include "scree/solver/geometry/mass_properties.hpp"
#include "scree/solver/geometry/polyhedron.hpp"

namespace scree {

Shape shape_of_convex(const ConvexPolyhedron& hull) {
  const MassProperties mass = mass_properties(surface_of(hull));
  Shape shape{.volume = mass.volume, .inertia = mass.inertia, .given_centre = mass.centre};
  set_hull(shape, transformed(hull, 1, -mass.centre));
  shape.surface = surface_of(shape.hull);
  return shape;
}

void set_hull(Shape& shape, ConvexPolyhedron hull) {
  shape.inner_radius = depth_in(hull, {});
  shape.outer_radius = bounding_radius(hull);
  shape.thickness = least_width(hull);
  shape.hull = std::move(hull);
}

Shape scaled(const Shape& shape, double factor) {
  if (!std::isfinite(factor) || factor <= 0) throw bad_input("a block's scale must be positive");
  Shape result = shape;
  result.hull = transformed(std::move(result.hull), factor);
  result.rounding *= factor;
  result.inner_radius *= factor;
  result.outer_radius *= factor;
  result.thickness *= factor;
  result.volume *= std::pow(factor, 3);
  result.inertia = std::pow(factor, 5) * shape.inertia;
  result.given_centre = factor * shape.given_centre;
  for (Vec3& vertex : result.surface.vertices) vertex = factor * vertex;
  for (ConvexPart& part : result.parts) {
    part.centre = factor * part.centre;
    part.hull = transformed(std::move(part.hull), factor);
    part.inner_radius *= factor;
    part.outer_radius *= factor;
  }
  return result;
}

}  // namespace scree

#include "scree/solver/geometry/shape.hpp"

#include "scree/solver/core/errors.hpp"
#include "scree/solver/geometry/polyhedron.hpp"

namespace scree {

// Sums the signed tetrahedra between each triangle and a point near the mesh. Taken about the
// distant origin of a map, the second moments would be lost to cancellation.
MassProperties mass_properties(const TriangleMesh& closed) {
  const Box bounds = closed.bounds();
  const Vec3 origin = bounds.centre();
  double volume = 0;
  Vec3 first_moment;
  Mat3 second_moment;
  for (const auto& [i, j, k] : closed.triangles) {
    const Vec3 a = closed.vertices[i] - origin;
    const Vec3 b = closed.vertices[j] - origin;
    const Vec3 c = closed.vertices[k] - origin;
    const Vec3 sum = a + b + c;
    const double part = dot(a, cross(b, c)) / 6;
    volume += part;
    first_moment += (part / 4) * sum;
    second_moment =
        second_moment + (part / 20) * (outer(a, a) + outer(b, b) + outer(c, c) + outer(sum, sum));
  }
  const double round_off = 1e-14 * std::pow(norm(bounds.size()), 3);
  if (!(volume > round_off)) {
    throw bad_input("the surface holds no volume; give a closed surface that is not flat");
  }
  const Vec3 centre = first_moment / volume;
  const Mat3 spread = second_moment - volume * outer(centre, centre);
  return {volume, origin + centre, trace(spread) * identity() - spread};
}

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

#include "scree/solver/geometry/primitives.hpp"

#include "scree/physics/noise.hpp"
#include "scree/solver/core/errors.hpp"
#include "scree/solver/geometry/half_edges.hpp"
#include "scree/solver/geometry/polyhedron.hpp"

namespace scree {
namespace {

// The hull of points mirrored into all eight octants. They are fractions of the bounding box.
Shape mirrored_shape(std::initializer_list<Vec3> fractions, Vec3 size) {
  for (int axis = 0; axis < 3; ++axis) {
    if (!std::isfinite(size[axis]) || size[axis] <= 0) {
      throw bad_input("a block's size must be three positive lengths");
    }
  }
  std::vector<Vec3> points;
  for (const Vec3& fraction : fractions) {
    for (int octant = 0; octant < 8; ++octant) {
      const Vec3 signs{octant & 1 ? 1.0 : -1.0, octant & 2 ? 1.0 : -1.0, octant & 4 ? 1.0 : -1.0};
      points.push_back(each_product(signs, each_product(fraction, size)));
    }
  }
  return shape_of_points(points);
}

// 1,280 triangles on the unit sphere: an icosahedron whose edges are halved three times.
TriangleMesh icosphere() {
  constexpr double kGolden = std::numbers::phi;
  std::vector<Vec3> points;
  for (const double a : {-1.0, 1.0}) {
    for (const double b : {-kGolden, kGolden}) {
      points.insert(points.end(), {unit(Vec3{0, a, b}), unit(Vec3{a, b, 0}), unit(Vec3{b, 0, a})});
    }
  }
  for (int level = 0; level < 3; ++level) {
    for (const ConvexPolyhedron hull = convex_hull(points); const HullEdge& edge : hull.edges) {
      points.push_back(unit(hull.vertices[edge.from] + hull.vertices[edge.to]));
    }
  }
  return surface_of(convex_hull(points));
}

constexpr double kSamePoint = 1e-9;  // m

std::vector<Vec3> distinct_points(std::span<const std::array<double, 2>> profile) {
  std::vector<Vec3> line;
  for (const auto& [x, z] : profile) {
    if (!std::isfinite(x) || !std::isfinite(z))
      throw bad_input("a profile's points must be finite");
    const Vec3 point{x, 0, z};
    if (line.empty() || norm(point - line.back()) > kSamePoint) line.push_back(point);
  }
  if (line.size() < 2) throw bad_input("a profile needs at least two different points");
  return line;
}

// The air is above a line that advances in x. If the line ends above or below its start, the air is
// outside the area that it encloses. A plain wall encloses none, and has the air on its left.
bool air_is_on_the_left(const std::vector<Vec3>& line) {
  const double advance = line.back().x - line.front().x;
  if (fabs(advance) > kSamePoint) return advance > 0;
  double clockwise_area = 0;
  for (std::size_t k = 1; k < line.size(); ++k) {
    clockwise_area += cross(line[k - 1] - line[0], line[k] - line[0]).y;
  }
  return clockwise_area >= 0;
}

}  // namespace

Shape box_shape(Vec3 size) { return mirrored_shape({{0.5, 0.5, 0.5}}, size); }

Shape eota_shape(Vec3 size) {
  return mirrored_shape({{0.5, 0.25, 0.25}, {0.25, 0.5, 0.25}, {0.25, 0.25, 0.5}}, size);
}

Shape angular_shape(std::uint64_t seed) {
  RandomStream random(seed);
  const Vec3 sides{1, 0.65 + 0.3 * random.next(), 0.45 + 0.3 * random.next()};
  // The corners of a box, each drawn inward, and the middles of some faces drawn outward.
  std::vector<Vec3> points;
  for (int k = 0; k < 12; ++k) {
    Vec3 point = {k & 1 ? 0.4 : -0.4, k & 2 ? 0.4 : -0.4, k & 4 ? 0.4 : -0.4};
    if (k >= 8) point = 0.55 * unit(random.in_unit_ball());
    points.push_back(each_product(sides, point + 0.18 * random.in_unit_ball()));
  }
  return shape_of_points(points);
}

Shape sphere_shape(double radius) {
  if (!std::isfinite(radius) || radius <= 0) throw bad_input("a sphere's radius must be positive");
  Shape shape;
  shape.hull.vertices = {Vec3{}};
  shape.rounding = shape.inner_radius = shape.outer_radius = radius;
  shape.thickness = 2 * radius;
  shape.volume = 4 * kPi / 3 * radius * square(radius);
  shape.inertia = (0.4 * shape.volume * square(radius)) * identity();
  shape.surface = icosphere();
  for (Vec3& vertex : shape.surface.vertices) vertex = radius * vertex;
  return shape;
}

TriangleMesh extrude_profile(std::span<const std::array<double, 2>> profile, double width,
                             bool flip) {
  if (!std::isfinite(width) || width <= 0) throw bad_input("a profile's width must be positive");
  const std::vector<Vec3> line = distinct_points(profile);
  const int segments = static_cast<int>(line.size()) - 1;
  const bool closed = norm(line.back() - line.front()) <= kSamePoint;
  const int stations = closed ? segments : segments + 1;

  TriangleMesh mesh;
  for (int k = 0; k < stations; ++k) {
    for (const double y : {-width / 2, width / 2})
      mesh.vertices.push_back({line[k].x, y, line[k].z});
  }
  for (int k = 0; k < segments; ++k) {
    const int here = 2 * k, next = 2 * ((k + 1) % stations);
    mesh.triangles.push_back({here, next, next + 1});
    mesh.triangles.push_back({here, next + 1, here + 1});
  }
  if (air_is_on_the_left(line) == flip) flip_normals(mesh);
  return mesh;
}

}  // namespace scree

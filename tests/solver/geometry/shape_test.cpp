#include <random>

#include "mesh_checks.hpp"
#include "scree/solver/geometry/polyhedron.hpp"
#include "scree/solver/geometry/primitives.hpp"
#include "scree/solver/geometry/repair.hpp"
#include "scree/solver/geometry/shape.hpp"

namespace scree::test {
namespace {

using ::testing::HasSubstr;

void expect_near(const Mat3& actual, const Mat3& expected, double tolerance) {
  for (int row = 0; row < 3; ++row) EXPECT_LT(norm(actual[row] - expected[row]), tolerance) << row;
}

std::array<std::size_t, 3> vertices_edges_faces(const ConvexPolyhedron& hull) {
  return {hull.vertices.size(), hull.edges.size(), hull.faces.size()};
}

bool has_side(const ConvexPolyhedron& hull, int f, int from, int to) {
  const HullFace& face = hull.faces[f];
  for (int k = 0; k < face.count; ++k) {
    if (hull.corners[face.first + k] == from)
      return hull.corners[face.first + (k + 1) % face.count] == to;
  }
  return false;
}

void expect_hull_of(const ConvexPolyhedron& hull, std::span<const Vec3> points, double tolerance) {
  EXPECT_EQ(hull.vertices.size() + hull.faces.size(), hull.edges.size() + 2);
  for (const HullEdge& edge : hull.edges) {
    ASSERT_TRUE(has_side(hull, edge.left, edge.from, edge.to));
    ASSERT_TRUE(has_side(hull, edge.right, edge.to, edge.from));
  }
  const TriangleMesh vertices{hull.vertices, {}};
  double width = kInfinity;
  for (const HullFace& face : hull.faces) {
    const auto corners = std::span(hull.corners).subspan(face.first, face.count);
    ASSERT_GT(dot(unit(polygon_area_vector(vertices, corners)), face.normal), 0.9);
    double highest = -kInfinity, lowest = kInfinity;
    for (const Vec3& point : points) {
      highest = max(highest, face.height(point));
      lowest = min(lowest, face.height(point));
    }
    ASSERT_NEAR(highest, 0, tolerance);
    width = min(width, -lowest);
  }
  EXPECT_NEAR(least_width(hull), width, tolerance);
}

// A rotation that lines up with no axis.
Mat3 skew_axes() {
  const Vec3 x = unit({1, 2, 3}), y = unit(cross(x, {0.3, -1, 0.2}));
  return {x, y, cross(x, y)};
}

TEST(Shape, BoxMatchesClosedForms) {
  const Shape box = box_shape({3, 2, 1});
  EXPECT_EQ(vertices_edges_faces(box.hull), (std::array<std::size_t, 3>{8, 12, 6}));
  expect_hull_of(box.hull, box.surface.vertices, 1e-14);
  EXPECT_NEAR(box.volume, 6, 1e-14);
  expect_near(box.inertia, diagonal({2.5, 5, 6.5}), 1e-13);
  EXPECT_NEAR(box.inner_radius, 0.5, 1e-14);
  EXPECT_NEAR(box.outer_radius, sqrt(14.0) / 2, 1e-14);
  EXPECT_NEAR(box.thickness, 1, 1e-14);
}

TEST(Shape, EotaMatchesClosedFormsAndStretches) {
  const Shape eota = eota_shape(uniform(2));
  EXPECT_EQ(vertices_edges_faces(eota.hull), (std::array<std::size_t, 3>{24, 48, 26}));
  EXPECT_NEAR(eota.volume, 17.0 * 8 / 24, 1e-13);
  expect_near(eota.inertia, (21 * eota.volume * 4 / 170) * identity(), 1e-13);

  const Shape plate = eota_shape({2, 3, 0.5});
  EXPECT_NEAR(plate.volume, 17.0 * 3 / 24, 1e-13);
  EXPECT_LT(norm(plate.surface.bounds().size() - Vec3{2, 3, 0.5}), 1e-14);
}

TEST(Shape, SphereIsExactAndItsPictureIsClose) {
  const Shape sphere = sphere_shape(3);
  EXPECT_EQ(vertices_edges_faces(sphere.hull), (std::array<std::size_t, 3>{1, 0, 0}));
  EXPECT_EQ(sphere.rounding, 3);
  EXPECT_EQ(sphere.thickness, 6);
  EXPECT_NEAR(sphere.volume, 36 * kPi, 1e-12);
  const MassProperties picture = mass_properties(sphere.surface);
  EXPECT_NEAR(picture.volume / sphere.volume, 1, 0.01);
  expect_near(picture.inertia, sphere.inertia, 0.02 * sphere.inertia.x.x);
}

TEST(Shape, TurnedBoxInMapCoordinatesKeepsItsMass) {
  const Mat3 turn = skew_axes();
  TriangleMesh mesh = box_shape({3, 2, 1}).surface;
  for (Vec3& vertex : mesh.vertices) vertex = turn * vertex + kMapOrigin;
  const Shape shape = shape_of_surface(mesh);
  EXPECT_NEAR(shape.volume, 6, 1e-7);
  EXPECT_LT(norm(shape.given_centre - kMapOrigin), 1e-8);
  expect_near(shape.inertia, turn * diagonal({2.5, 5, 6.5}) * transpose(turn), 1e-7);
  EXPECT_EQ(shape.hull.faces.size(), 6);
}

TEST(Shape, IsCentredOnItsMassAndNotOnItsBox) {
  const Shape corner =
      shape_of_points(std::vector<Vec3>{{0, 0, 0}, {4, 0, 0}, {0, 4, 0}, {0, 0, 4}});
  EXPECT_LT(norm(corner.given_centre - uniform(1)), 1e-14);
  EXPECT_LT(norm(corner.surface.bounds().low + uniform(1)), 1e-14);
  EXPECT_NEAR(corner.inner_radius, 1 / sqrt(3.0), 1e-14);
}

TEST(ConvexHull, MergesTheFacesOfAFinelyDividedSinglePrecisionCube) {
  std::vector<Vec3> points;
  for (int n = 0; n < 1000; ++n) {
    const int i = n % 10, j = n / 10 % 10, k = n / 100;
    const Vec3 p = skew_axes() * (Vec3{1.0 * i, 1.0 * j, 1.0 * k} / 9);
    const auto rounded = [](double x) { return std::round(x * 0x1p23) * 0x1p-23; };
    points.push_back({rounded(p.x), rounded(p.y), rounded(p.z)});
  }
  const ConvexPolyhedron hull = convex_hull(points);
  EXPECT_EQ(vertices_edges_faces(hull), (std::array<std::size_t, 3>{8, 12, 6}));
  expect_hull_of(hull, points, 1e-5);
}

TEST(ConvexHull, IsSoundForNoiseOnEitherSideOfTheMergingTolerance) {
  std::mt19937 random(1);
  std::uniform_real_distribution<double> draw(-1, 1);
  for (int trial = 0; trial < 60; ++trial) {
    const double noise = std::pow(10.0, -trial / 6.0);
    std::vector<Vec3> points;
    for (int n = 0; n < 600; ++n) {
      Vec3 p{draw(random), draw(random), draw(random)};
      p[n % 3] = copysign(1 + noise * draw(random), p[n % 3]);
      points.push_back(skew_axes() * p);
    }
    SCOPED_TRACE(noise);
    expect_hull_of(convex_hull(points), points, 1e-4);
  }
}

TEST(Shape, RefusesWhatHasNoVolume) {
  EXPECT_THAT(refusal([] { shape_of_points({}); }), HasSubstr("flat"));
  EXPECT_THAT(refusal([] { shape_of_points(ramp(3).vertices); }), HasSubstr("flat"));
  EXPECT_THAT(refusal([] { shape_of_points(std::vector(5, uniform(1))); }), HasSubstr("flat"));
  EXPECT_THAT(refusal([] { box_shape({1, -1, 1}); }), HasSubstr("positive"));
  EXPECT_THAT(refusal([] { sphere_shape(0); }), HasSubstr("positive"));
}

}  // namespace
}  // namespace scree::test

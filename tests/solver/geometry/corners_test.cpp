#include "part_checks.hpp"
#include "scree/solver/geometry/polyhedron.hpp"

namespace scree::test {
namespace {

TEST(Polyhedron, DistanceIsToTheNearestFaceEdgeOrVertex) {
  const ConvexPolyhedron cube = box_shape({2, 2, 2}).hull;
  EXPECT_EQ(distance_to(cube, {0.5, 0, 0}), 0);
  EXPECT_NEAR(distance_to(cube, {3, 0.5, 0}), 2, 1e-12);
  EXPECT_NEAR(distance_to(cube, {4, 5, 0}), 5, 1e-12);
  EXPECT_NEAR(distance_to(cube, {2, -3, 3}), 3, 1e-12);
}

TEST(Corners, AShapeWithFewEnoughIsLeftAlone) {
  const Shape block = eota_shape({1, 2, 3});
  EXPECT_EQ(with_simplified_hulls(block, 24).hull.vertices, block.hull.vertices);
  EXPECT_EQ(with_simplified_hulls(sphere_shape(2), 8).outer_radius, 2);
}

TEST(Corners, ABoxWithLowRoofsBecomesABoxOfItsVolume) {
  std::vector<Vec3> points = box_shape({2, 2, 2}).hull.vertices;
  for (const HullFace& face : box_shape({2, 2, 2}).hull.faces) points.push_back(1.1 * face.normal);
  // Six pyramids of 4 x 0.1 / 3 each. Fewer than eight corners are never used.
  const double side = std::cbrt(8.8);
  const Shape shape = with_simplified_hulls(shape_of_points(points), 4);
  EXPECT_EQ(shape.hull.faces.size(), 6);
  EXPECT_NEAR(shape.inner_radius, side / 2, 1e-12);
  EXPECT_NEAR(shape.outer_radius, side * std::sqrt(0.75), 1e-12);
  EXPECT_NEAR(shape.thickness, side, 1e-12);
}

TEST(Corners, ABallsErrorFallsWithTheirNumber) {
  const Shape ball = shape_of_surface(sphere_shape(1).surface);
  for (const int count : {16, 64, 256}) {
    const Shape shape = with_simplified_hulls(ball, count);
    EXPECT_EQ(std::ssize(shape.hull.vertices), count);
    EXPECT_NEAR(hull_excess(shape), 0, 1e-9);
    EXPECT_LT(norm(centroid_of(shape.hull)), 1e-9);
    expect_consistent(shape);
    // Equal triangles inside a unit sphere would sag by 4 pi / (3 sqrt(3) count).
    EXPECT_LT(deviation(shape.hull, ball.hull), 1.5 * 2.42 / count);
  }
}

TEST(Corners, PartsKeepTheirVolumeAndStayJoined) {
  const Shape full = with_convex_decomposition(dented_ball(), 6);
  const Shape shape = with_simplified_hulls(full, 24);
  ASSERT_EQ(shape.parts.size(), 6);
  for (const ConvexPart& part : shape.parts) EXPECT_LE(part.hull.vertices.size(), 24);
  EXPECT_GT(hull_excess(shape), hull_excess(full) - 1e-9);
  EXPECT_LT(hull_excess(shape), hull_excess(full) + 0.03);
  EXPECT_EQ(shape.thickness, least_width(shape.hull));
  expect_consistent(shape);
  expect_covered(shape, 0.8);  // the seams become grooves at the surface
}

}  // namespace
}  // namespace scree::test

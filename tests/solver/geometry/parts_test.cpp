#include "mesh_checks.hpp"
#include "part_checks.hpp"
#include "scree/solver/geometry/cut_solid.hpp"

namespace scree::test {
namespace {

const std::set<Cell> kL = {{0, 0, 0}, {1, 0, 0}, {2, 0, 0}, {0, 1, 0}, {0, 2, 0}};

// A box of cubes, less the cubes of another box.
std::set<Cell> carved(Cell size, Cell low, Cell high) {
  std::set<Cell> cells;
  for (int n = 0; n < size[0] * size[1] * size[2]; ++n) {
    const Cell cell{n % size[0], n / size[0] % size[1], n / size[0] / size[1]};
    for (int axis = 0; axis < 3; ++axis) {
      if (cell[axis] < low[axis] || cell[axis] > high[axis]) cells.insert(cell);
    }
  }
  return cells;
}

void expect_exact_parts(const std::set<Cell>& cells, std::size_t count) {
  const Shape shape = with_convex_decomposition(cubes(cells), 16);
  EXPECT_EQ(shape.parts.size(), count);
  EXPECT_NEAR(hull_excess(shape), 0, 1e-9);
  expect_consistent(shape);
  for (const Vec3& vertex : shape.surface.vertices) {
    EXPECT_NEAR(depth_in_parts(shape, vertex), 0, 1e-9);
  }
}

TEST(CutSolid, CutsThroughEarlierCutsKeepTheVolume) {
  // A ring of eight cubes, whose first cut leaves a face with a hole.
  const CutSolid ring = solid_of(cubes(carved({3, 3, 1}, {1, 1, 0}, {1, 1, 0})).surface);
  const CutSolid slice = ring.below({askew({0, 0, -0.25}), askew({0, 0, 1})});
  EXPECT_NEAR(slice.volume(), 2, 1e-12);
  const CutSolid half = slice.below({{}, askew({1, 0, 0})});
  EXPECT_NEAR(half.volume(), 1, 1e-12);
  EXPECT_NEAR(half.below({{}, askew({0, 1, 0})}).volume(), 0.5, 1e-12);
  // Along the wall of the hole.
  const Plane wall{askew({0, 0.5, 0}), askew({0, 1, 0})};
  EXPECT_NEAR(half.below(wall).volume(), 0.625, 1e-12);
  EXPECT_NEAR(half.below(wall.flipped()).volume(), 0.375, 1e-12);
}

TEST(Parts, ExcessOfAnLIsTheTriangleBetweenItsArms) {
  EXPECT_NEAR(hull_excess(cubes(kL)), 2.0 / 5, 1e-12);
  EXPECT_EQ(hull_excess(sphere_shape(1)), 0);
}

TEST(Parts, AnLHasTwo) { expect_exact_parts(kL, 2); }

TEST(Parts, AUHasThree) {
  expect_exact_parts(carved({3, 3, 1}, {1, 1, 0}, {1, 2, 0}), 3);
  expect_exact_parts(carved({6, 2, 2}, {1, 1, 0}, {4, 1, 1}), 3);
  expect_exact_parts(carved({5, 6, 3}, {2, 2, 0}, {2, 5, 2}), 3);
}

TEST(Parts, ARingHasFour) { expect_exact_parts(carved({3, 3, 1}, {1, 1, 0}, {1, 1, 0}), 4); }

TEST(Parts, ACupHasFiveThoughItsFirstCutGainsNothing) {
  expect_exact_parts(carved({3, 3, 2}, {1, 1, 1}, {1, 1, 1}), 5);
}

TEST(Parts, CubesArePartedAtANonManifoldEdge) {
  const Shape shape = with_convex_decomposition(cubes({{0, 0, 0}, {1, 1, 0}}), 8);
  EXPECT_EQ(shape.parts.size(), 2);
  EXPECT_NEAR(hull_excess(shape), 0, 0.02);
}

TEST(Parts, NoneWhereTheHullServesOrOnlyOneIsAllowed) {
  EXPECT_TRUE(with_convex_decomposition(eota_shape({1, 2, 3}), 8).parts.empty());
  EXPECT_TRUE(with_convex_decomposition(sphere_shape(1), 8).parts.empty());
  EXPECT_TRUE(with_convex_decomposition(cubes(kL), 1).parts.empty());
  // A notch of one cube in 125.
  EXPECT_TRUE(
      with_convex_decomposition(cubes(carved({5, 5, 5}, {2, 0, 0}, {2, 0, 0})), 8).parts.empty());
}

TEST(Parts, MoreOfThemFitBetterAndStillCoverTheSolid) {
  const Shape whole = dented_ball();
  double excess = hull_excess(whole);
  for (const int count : {3, 9}) {
    const Shape shape = with_convex_decomposition(whole, count);
    EXPECT_EQ(std::ssize(shape.parts), count);
    EXPECT_LT(hull_excess(shape), 0.8 * excess);
    excess = hull_excess(shape);
    expect_consistent(shape);
    expect_covered(shape, 1);
    EXPECT_EQ(shape.volume, whole.volume);
    EXPECT_EQ(shape.surface.vertices, whole.surface.vertices);
  }
}

TEST(Scaled, IsTheShapeOfTheScaledSurface) {
  const Shape small = with_convex_decomposition(cubes(kL), 2), large = scaled(small, 3);
  const Shape expected = shape_of_surface(large.surface);
  EXPECT_NEAR(expected.volume, 5 * 27, 1e-9);
  EXPECT_NEAR(large.volume, expected.volume, 1e-9);
  for (int row = 0; row < 3; ++row)
    EXPECT_LT(norm(large.inertia[row] - expected.inertia[row]), 1e-8);
  EXPECT_NEAR(large.thickness, 3, 1e-9);
  EXPECT_LT(norm(large.given_centre - 3 * askew({0.6, 0.6, 0})), 1e-12);
  EXPECT_LT(deviation(large.hull, expected.hull), 1e-12);
  EXPECT_NEAR(hull_excess(large), 0, 1e-9);
  expect_consistent(large);
  for (const Vec3& vertex : large.surface.vertices) {
    EXPECT_NEAR(depth_in_parts(large, vertex), 0, 1e-9);
  }
  EXPECT_EQ(scaled(sphere_shape(2), 0.25).rounding, 0.5);
  EXPECT_THAT(refusal([&] { scaled(small, 0); }), ::testing::HasSubstr("positive"));
}

}  // namespace
}  // namespace scree::test

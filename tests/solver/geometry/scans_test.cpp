// Collision shapes of real scans, which are kept outside the repository under ${SCREE_DATA}.
#include <gmock/gmock.h>

#include "part_checks.hpp"
#include "scree/io/read/readers.hpp"
#include "scree/solver/geometry/primitives.hpp"
#include "scree/solver/geometry/repair.hpp"
#include "scree/tests/support/files.hpp"

namespace scree::test {
namespace {

Shape scan(const std::filesystem::path& file) {
  return io::read_rock(file, io::UpAxis::kZ, [](const std::string&) {});
}

TEST(Scans, TheTrierBlockLosesMostOfItsExcessInEightParts) {
  const auto file = outside_data("trier/rock_in_terrain.obj");
  if (!file) {
    GTEST_SKIP()
        << "needs test_data/data_for_aimon.zip from https://github.com/3dgeo-heidelberg/AImon";
  }
  const Shape whole = scan(*file), shape = with_convex_decomposition(whole, 8);
  EXPECT_GT(hull_excess(whole), 0.3);
  EXPECT_LT(hull_excess(shape), 0.15);
  expect_consistent(shape);
  for (const Vec3& vertex : shape.surface.vertices) ASSERT_GT(depth_in_parts(shape, vertex), -1e-4);
}

TEST(Scans, StonesKeepTheirFormWithFewerCorners) {
  const auto folder = outside_data("stones");
  if (!folder) GTEST_SKIP() << "needs data/eth1100_subset from https://github.com/libishm1/Frahan";
  for (const auto& entry : std::filesystem::directory_iterator(*folder)) {
    const Shape full = scan(entry.path()), shape = with_simplified_hulls(full, 64);
    EXPECT_LE(shape.hull.vertices.size(), 64);
    EXPECT_NEAR(hull_excess(shape), hull_excess(full), 1e-9);
    EXPECT_LT(deviation(shape.hull, full.hull), 0.03 * full.outer_radius) << entry.path();
  }
}

// The convexity, and the hull's sphericity after Wadell.
std::pair<double, double> form_of(const Shape& shape) {
  const TriangleMesh hull = surface_of(shape.hull);
  double area = 0;
  for (const auto& [a, b, c] : hull.triangles)
    area +=
        0.5 * norm(cross(hull.vertices[b] - hull.vertices[a], hull.vertices[c] - hull.vertices[a]));
  const double volume = volume_of(shape.hull);
  return {shape.volume / volume, std::cbrt(36 * kPi * square(volume)) / area};
}

TEST(Scans, AreAsRoundAndAsConvexAsNaturalRocks) {
  const auto folder = outside_data("stones");
  if (!folder) GTEST_SKIP() << "needs data/eth1100_subset from https://github.com/libishm1/Frahan";
  double convexity = 0, sphericity = 0;
  for (const auto& entry : std::filesystem::directory_iterator(*folder)) {
    const auto [convex, round] = form_of(scan(entry.path()));
    convexity += convex / 8, sphericity += round / 8;
  }
  std::printf("The scans have a convexity of %.3f and a sphericity of %.3f\n", convexity,
              sphericity);
  for (int n = 0; n < 32; ++n) {
    const auto [convex, round] = form_of(natural_shape(natural_proportions(n, 32), n));
    convexity -= convex / 32, sphericity -= round / 32;
  }
  std::printf("Natural rocks have %.3f and %.3f less\n", convexity, sphericity);
  EXPECT_NEAR(convexity, 0, 0.04);
  EXPECT_NEAR(sphericity, 0, 0.02);
}

TEST(NaturalRock, HasItsExtentsAndItsFullness) {
  const Vec3 size{0.5, 0.3, 0.39};
  for (int seed = 0; seed < 32; ++seed) {
    for (const double fullness : {0.35, 0.5, 0.6}) {
      const Shape shape = natural_shape(size, seed, fullness);
      Box box;
      for (const Vec3& vertex : shape.surface.vertices) box.include(vertex);
      EXPECT_LT(norm(box.size() - size), 1e-9);
      EXPECT_NEAR(shape.volume / box.volume(), fullness, 0.03) << seed;
      EXPECT_THAT(find_self_intersections(shape.surface), testing::IsEmpty());
    }
  }
}

}  // namespace
}  // namespace scree::test

// Collision shapes of real scans, which are kept outside the repository under ${SCREE_DATA}.
#include "part_checks.hpp"
#include "scree/io/read/readers.hpp"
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

}  // namespace
}  // namespace scree::test

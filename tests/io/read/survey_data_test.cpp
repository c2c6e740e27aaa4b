// Real files, which are kept outside the repository under ${SCREE_DATA}.
#include "reader_fixture.hpp"

namespace scree::test {
namespace {

using SurveyData = ReaderTest;

TEST_F(SurveyData, AuthumeQuarry) {
  const auto data = outside_data("authume/Geometries");
  if (!data)
    GTEST_SKIP() << "needs https://github.com/richefeu/AuthumeQuarryRockfalls_Data-in-Brief";
  int triangles = 0;
  for (const std::string zone : {"Blue", "Gray", "Red"}) {
    const TriangleMesh piece =
        terrain(*data / "STL" / ("DTM_" + zone + "_zone.stl"), {.up = io::UpAxis::kY});
    EXPECT_GT(upward_area(piece), 2000);
    EXPECT_THAT(warnings.messages, IsEmpty());
    triangles += piece.triangle_count();
  }
  EXPECT_EQ(triangles, 9001);

  EXPECT_NEAR(rock(*data / "STL/SP1A.stl").volume, 0.10, 0.001);
  EXPECT_THAT(warnings.messages, ElementsAre(HasSubstr("1 small hole")));
  const Shape scan = rock(*data / "STL/SP3A.stl");
  EXPECT_NEAR(scan.volume, 0.195, 0.001);
  EXPECT_NEAR(rock(*data / "Point_cloud/SP3A.xyz").thickness, scan.thickness, 1e-4);
}

TEST_F(SurveyData, TrierCliff) {
  const auto data = outside_data("trier");
  if (!data)
    GTEST_SKIP()
        << "needs test_data/data_for_aimon.zip from https://github.com/3dgeo-heidelberg/AImon";
  const Shape block = rock(*data / "rock_in_terrain.obj");
  EXPECT_NEAR(block.volume, 14.9, 0.01);
  EXPECT_LT(norm(block.given_centre - Vec3{56.5, 100.3, 169.6}), 0.1);
  const TriangleMesh cliff = terrain(*data / "terrain_without_rock.obj");
  EXPECT_NEAR(cliff.triangle_count(), 180'716, 100);
  EXPECT_GT(upward_area(cliff), 20'000);
}

TEST_F(SurveyData, TirolRasters) {
  const auto data = outside_data("tirol");
  if (!data) GTEST_SKIP() << "needs avaframe/data from https://github.com/avaframe/AvaFrame";
  EXPECT_NEAR(terrain(*data / "avaAlr.tif").vertex_count() / (417.0 * 915), 0.69, 0.01);
  EXPECT_NEAR(terrain(*data / "avaKot.asc").vertex_count() / (439.0 * 517), 0.60, 0.01);
  EXPECT_EQ(upward_area(terrain(*data / "fluchthorn.tif")), 2990 * 2190);
  EXPECT_THAT(warnings.messages, ElementsAre(HasSubstr("WGS 84")));
}

TEST_F(SurveyData, ScannedStones) {
  const auto data = outside_data("stones");
  if (!data) GTEST_SKIP() << "needs data/eth1100_subset from https://github.com/libishm1/Frahan";
  for (const auto& entry : std::filesystem::directory_iterator(*data)) {
    EXPECT_NEAR(rock(entry.path()).volume, 0.34, 0.19) << entry.path();
    EXPECT_THAT(warnings.messages, IsEmpty());
  }
}

}  // namespace
}  // namespace scree::test

#include "mesh_checks.hpp"
#include "scree/solver/geometry/primitives.hpp"

namespace scree::test {
namespace {

using ::testing::HasSubstr;
using Profile = std::vector<std::array<double, 2>>;

TEST(Profile, FacesUpInEitherDirectionWithStepsAndOverhangs) {
  const Profile cliff{{0, 9}, {4, 9}, {4, 9}, {4, 6}, {3, 6}, {3, 0}, {10, 0}};
  for (const Profile& profile : {cliff, Profile(cliff.rbegin(), cliff.rend())}) {
    const TriangleMesh mesh = extrude_profile(profile, 2, false);
    EXPECT_EQ(mesh.triangle_count(), 10);
    EXPECT_EQ(mesh.bounds(), (Box{{0, -1, 0}, {10, 1, 9}}));
    EXPECT_DOUBLE_EQ(upward_area(mesh), 20);
    EXPECT_DOUBLE_EQ(open_length(mesh), 2 * (21 + 2));
    EXPECT_DOUBLE_EQ(upward_area(extrude_profile(profile, 2, true)), -20);
  }
}

TEST(Profile, ClosedOneHasTheAirOutside) {
  const Profile dam{{0, 0}, {4, 0}, {2, 3}, {0, 0}};
  for (const Profile& profile : {dam, Profile(dam.rbegin(), dam.rend())}) {
    const TriangleMesh mesh = extrude_profile(profile, 2, false);
    EXPECT_EQ(mesh.vertex_count(), 6);
    for (int t = 0; t < mesh.triangle_count(); ++t) {
      EXPECT_GT(dot(mesh.area_vector(t), mesh.vertices[mesh.triangles[t][0]] - Vec3{2, 0, 1}), 0);
    }
  }
}

TEST(Profile, RefusesAPointOrNoWidth) {
  EXPECT_THAT(refusal([] { extrude_profile(Profile{{1, 1}, {1, 1}}, 1, false); }),
              HasSubstr("two different"));
  EXPECT_THAT(refusal([] { extrude_profile(Profile{{0, 1}, {1, 1}}, 0, false); }),
              HasSubstr("width"));
}

TEST(Roughen, LeavesNoTJunctionsOrFoldsInUnevenTriangles) {
  const TriangleMesh coarse{{{0, 0, 0}, {20, 0, 0}, {20, 10, 0}, {0, 10, 0}, {7, 0.9, 0}},
                            {{0, 1, 4}, {1, 2, 4}, {2, 3, 4}, {3, 0, 4}}};
  const TriangleMesh fine = roughen(coarse, 1e-9, 2, 1);
  EXPECT_NEAR(open_length(fine), 60, 1e-9);
  EXPECT_NEAR(upward_area(fine), 200, 1e-9);
  for (int t = 0; t < fine.triangle_count(); ++t) ASSERT_GT(fine.area_vector(t).z, 1e-4);
  for (int side = 0; side < 3 * fine.triangle_count(); ++side)
    ASSERT_LE(edge_length(fine, side), 1);
}

TEST(Roughen, MakesBoundedSmoothBumpsThatFollowTheSeed) {
  const TriangleMesh level = extrude_profile(Profile{{-20, 0}, {20, 0}}, 40, false);
  const TriangleMesh rough = roughen(level, 0.3, 4, 7);
  const Box box = rough.bounds();
  EXPECT_NEAR(box.high.z, 0.27, 0.03);
  EXPECT_NEAR(box.low.z, -0.27, 0.03);
  for (int t = 0; t < rough.triangle_count(); ++t) ASSERT_GT(unit(rough.area_vector(t)).z, 0.8);
  EXPECT_EQ(rough.vertices, roughen(level, 0.3, 4, 7).vertices);
  EXPECT_NE(rough.vertices, roughen(level, 0.3, 4, 8).vertices);
}

TEST(Roughen, CutsALongThinStripOnlyAcross) {
  const TriangleMesh strip = extrude_profile(Profile{{0, 0}, {0.1, 0}}, 100, false);
  EXPECT_LE(roughen(strip, 0.1, 4, 0).triangle_count(), 410);
}

TEST(Roughen, RefusesAnAbsurdNumberOfTriangles) {
  EXPECT_THAT(refusal([] { roughen(ramp(10), 0.1, 1e-6, 0); }), HasSubstr("longer wavelength"));
}

}  // namespace
}  // namespace scree::test

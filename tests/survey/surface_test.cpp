// Meshes, joints and simulated scans.
#include "scree/survey/surface.hpp"

#include "scree/solver/dem/fracture/cut.hpp"
#include "scree/solver/geometry/half_edges.hpp"
#include "scree/solver/geometry/primitives.hpp"
#include "scree/solver/geometry/shape.hpp"
#include "scree/survey/joints.hpp"
#include "scree/survey/simulated_scan.hpp"
#include "scree/tests/survey/scenes.hpp"

namespace scree::survey {
namespace {

TriangleMesh mesh_of(Points points, const io::MeshSettings& settings) {
  const PointCloud cloud(std::move(points));
  return mesh_surface(cloud, settled(settings, cloud), plain_guide({}), kCrew);
}

// Every side of these can be seen from the stations around them.
Points scanned(const TriangleMesh& scene, const Points& stations) {
  return sample(scene, {{0.1, 0.005}, stations}, kCrew);
}

TEST(Mesh, OfASphereIsClosedAndFacesOutward) {
  const TriangleMesh mesh = mesh_of(sphere_of(kFar, 2, 8000), {.cell = 0.15});
  EXPECT_THAT(twin_half_edges(mesh), testing::Each(testing::Ge(0)));
  EXPECT_EQ(mesh.vertex_count() - mesh.triangle_count() / 2, 2);
  EXPECT_NEAR(mass_properties(mesh).volume / (32 * kPi / 3), 1, 0.01);
}

TEST(Mesh, FillsASmallHoleAndLeavesALargeOneAndStrayPoints) {
  const auto holed = [](double x, double y) {
    return std::hypot(x - 4, y) < 0.7 || std::hypot(x + 3, y) < 3 ? NAN : hills(x, y);
  };
  Points points = scan_of(holed, 8, 0.01, 1);
  for (int n = 0; n < 30; ++n) points.push_back({0.5 * n - 7, 0.4 * n - 6, 9});
  const TriangleMesh mesh = mesh_of(points, {.cell = 0.25});
  EXPECT_EQ(boundary_loops(mesh).size(), 2);
  const PointCloud vertices(mesh.vertices);
  EXPECT_TRUE(vertices.any_within({4, 0, hills(4, 0)}, 0.3));
  EXPECT_FALSE(vertices.any_within({-3, 0, hills(-3, 0)}, 2.5));
  double squares = 0;
  for (const Vec3 v : mesh.vertices) squares += square(v.z - hills(v.x, v.y));
  EXPECT_LT(sqrt(squares / mesh.vertex_count()), 0.02);
  EXPECT_LT(mesh.bounds().high.x, 8.3);
}

TEST(Mesh, KeepsAnOverhang) {
  const std::vector<std::array<double, 2>> profile{{-4, 5}, {2, 5}, {2, 3}, {0, 3}, {0, 0}, {8, 0}};
  const TriangleMesh mesh =
      mesh_of(scanned(extrude_profile(profile, 6, false), {{6, 0, 1}, {0, 0, 20}}), {.cell = 0.2});
  double roof = 0;
  for (int t = 0; t < mesh.triangle_count(); ++t) roof += min(mesh.area_vector(t).z, 0.0);
  EXPECT_NEAR(roof, -2 * 6, 1.2);
  EXPECT_EQ(boundary_loops(mesh).size(), 1);
}

TEST(Mesh, RefusesCellsThatDoNotSuitTheCloud) {
  EXPECT_THAT([] { mesh_of(scan_of(hills, 3, 0, 1), {.cell = 1e-4}); },
              refuses("50 million triangles"));
  EXPECT_THAT([] { mesh_of(scan_of(hills, 3, 0, 1), {.cell = 50}); }, refuses("makes no surface"));
}

TEST(Sample, IsEvenAndLeavesOutWhatIsHidden) {
  TriangleMesh scene{{{-5, -5, 0}, {5, -5, 0}, {5, 5, 0}, {-5, 5, 0}}, {{0, 1, 2}, {0, 2, 3}}};
  append(scene, box_shape(uniform(2)).surface);
  const Points points = sample(scene, {{0.1, 0}}, kCrew);
  // The ground, with the box's top for what it covers, and four half sides.
  EXPECT_NEAR(static_cast<double>(points.size()), (100 + 4 * 2) / 0.01, 200);
  EXPECT_FALSE(PointCloud(points).any_within({}, 0.95));
}

TEST(Joints, AttitudeUndoesTheCuttersNormal) {
  const auto [dip, direction] = attitude_of(-dip_normal(35, 290));
  EXPECT_NEAR(dip, 35, 1e-9);
  EXPECT_NEAR(direction, 290, 1e-9);
}

TEST(Joints, OfAStairAreItsTreadsAndRisers) {
  std::vector<std::array<double, 2>> profile;
  for (int n = 0; n < 8; ++n)
    profile.push_back({1.5 * n, -0.8 * n}), profile.push_back({1.5 * (n + 1), -0.8 * n});
  JointFacets facets = find_facets(
      PointCloud(shifted(scanned(extrude_profile(profile, 5, false), {}), kFar)), {}, kCrew);
  const std::vector<FacetSet> sets = find_sets(facets);
  EXPECT_EQ(facets.all.size(), 15);
  ASSERT_EQ(sets.size(), 2);
  EXPECT_LT(degrees_between(sets[0].normal, {0, 0, 1}), 0.5);
  EXPECT_LT(degrees_between(sets[1].normal, {1, 0, 0}), 0.5);
  EXPECT_NEAR(sets[0].spacing, 0.8, 0.01);
  EXPECT_NEAR(sets[1].spacing, 1.5, 0.01);
}

}  // namespace
}  // namespace scree::survey

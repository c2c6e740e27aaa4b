#include <algorithm>

#include "scree/solver/geometry/repair.hpp"

#include "mesh_checks.hpp"
#include "scree/solver/geometry/half_edges.hpp"
#include "scree/solver/geometry/primitives.hpp"
#include "scree/solver/geometry/shape.hpp"

namespace scree::test {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

// Every triangle gets vertices of its own, a little displaced, and two in three are turned over.
TriangleMesh scrambled(const TriangleMesh& mesh) {
  TriangleMesh soup;
  for (int t = 0; t < mesh.triangle_count(); ++t) {
    const int v = soup.vertex_count();
    for (const int corner : mesh.triangles[t])
      soup.vertices.push_back(mesh.vertices[corner] + uniform(1e-10 * (t % 5)));
    soup.triangles.push_back(t % 3 == 1 ? std::array{v, v + 1, v + 2}
                                        : std::array{v, v + 2, v + 1});
  }
  return soup;
}

void expect_whole_ramp(const TriangleMesh& mesh, int n) {
  EXPECT_NEAR(upward_area(mesh), n * n, 1e-6);
  EXPECT_NEAR(open_length(mesh), n * (2 + sqrt(5.0)), 1e-6);
  for (int t = 0; t < mesh.triangle_count(); ++t) ASSERT_GT(mesh.area_vector(t).z, 0.1);
}

TEST(RepairTerrain, WeldsAndWindsASoupWithRepeatedAndCollapsedTriangles) {
  TriangleMesh mesh = ramp(200);
  mesh.triangles.insert(mesh.triangles.end(), {mesh.triangles[5], mesh.triangles[5], {3, 3, 4}});
  mesh = repair_terrain(scrambled(mesh), no_warning);
  EXPECT_EQ(mesh.vertex_count(), 201 * 201);
  expect_whole_ramp(mesh, 200);
}

TEST(RepairTerrain, MendsATJunctionWithOrWithoutASliverInIt) {
  for (const bool with_sliver : {false, true}) {
    TriangleMesh mesh = ramp(3);
    mesh.vertices.push_back({1.5, 1.5, 0.75});  // on the diagonal from vertex 5 to vertex 10
    mesh.triangles[8] = {5, 6, 16};
    mesh.triangles.push_back({6, 10, 16});
    if (with_sliver) mesh.triangles.push_back({5, 16, 10});
    expect_whole_ramp(repair_terrain(scrambled(mesh), no_warning), 3);
  }
}

TEST(RepairTerrain, FillsPinHolesThatTouch) {
  TriangleMesh mesh = ramp(20);
  const auto square_at = [&](int i, int j) { return mesh.triangles.begin() + 2 * (20 * j + i); };
  mesh.triangles.erase(square_at(6, 6));
  mesh.triangles.erase(square_at(5, 5), square_at(6, 5));
  Warnings warnings;
  expect_whole_ramp(repair_terrain(mesh, warnings.sink()), 20);
  EXPECT_THAT(warnings.messages, ElementsAre(HasSubstr("2 small holes")));
}

TEST(RepairTerrain, LeavesLargerHolesAndRimsOpen) {
  TriangleMesh mesh = ramp(20);
  mesh.triangles.erase(mesh.triangles.begin() + 210, mesh.triangles.begin() + 214);
  EXPECT_NEAR(upward_area(repair_terrain(mesh, no_warning)), 398, 1e-9);

  const TriangleMesh spike{{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0.3, 0.3, 50}},
                           {{0, 1, 3}, {1, 2, 3}, {2, 0, 3}}};
  EXPECT_EQ(repair_terrain(spike, no_warning).triangle_count(), 3);
}

TEST(RepairTerrain, PutsTheAirOutsideAClosedPieceEvenWithAHoleInItsTop) {
  TriangleMesh ball = sphere_shape(1).surface;
  const double volume = mass_properties(ball).volume;
  ball.triangles.erase(
      std::ranges::max_element(ball.triangles, {}, [&](auto t) { return ball.vertices[t[0]].z; }));
  Warnings warnings;
  EXPECT_NEAR(mass_properties(repair_terrain(scrambled(ball), warnings.sink())).volume, volume,
              1e-7);
}

TEST(RepairTerrain, KeepsTheSideOfAWall) {
  TriangleMesh wall{{{0, 0, 0}, {0, 1, 0}, {0, 0, 1}}, {{0, 1, 2}}};
  EXPECT_GT(repair_terrain(wall, no_warning).area_vector(0).x, 0);
  flip_normals(wall);
  EXPECT_LT(repair_terrain(wall, no_warning).area_vector(0).x, 0);
}

TEST(RepairTerrain, ToleratesAFinOnAnEdge) {
  TriangleMesh mesh = ramp(4);
  mesh.vertices.push_back({1.5, 1.5, 3});
  mesh.triangles.push_back({6, 12, 25});
  mesh = repair_terrain(scrambled(mesh), no_warning);
  EXPECT_EQ(mesh.triangle_count(), 33);
  EXPECT_NEAR(upward_area(mesh), 16, 1e-6);
}

TEST(RepairRock, WeighsTheSurfaceAndCollidesAsTheHull) {
  // An L-shaped prism, whose ends are polygons that no fan from their first corner covers.
  TriangleMesh prism;
  for (const double z : {0, 1}) {
    prism.vertices.insert(prism.vertices.end(),
                          {{2, 0, z}, {2, 1, z}, {1, 1, z}, {1, 2, z}, {0, 2, z}, {0, 0, z}});
  }
  add_polygon(prism, std::array{0, 1, 2, 3, 4, 5});
  for (int t = 0; t < 4; ++t) EXPECT_GT(prism.area_vector(t).z, 0);
  add_polygon(prism, std::array{6, 7, 8, 9, 10, 11});
  for (int k = 0; k < 6; ++k)
    add_polygon(prism, std::array{k, (k + 1) % 6, (k + 1) % 6 + 6, k + 6});

  const Shape shape = repair_rock(scrambled(prism), no_warning);
  EXPECT_NEAR(shape.volume, 3, 1e-8);
  EXPECT_LT(norm(shape.given_centre - Vec3{5.0 / 6, 5.0 / 6, 0.5}), 1e-8);
  EXPECT_EQ(shape.hull.faces.size(), 7);
}

TEST(RepairRock, FillsASmallHoleAndTakesTheHullOfAnOpenSurface) {
  TriangleMesh cube = box_shape(uniform(2)).surface;
  Warnings warnings;
  for (int missing = 1; missing <= 2; ++missing) {
    cube.triangles.pop_back();
    EXPECT_NEAR(repair_rock(scrambled(cube), warnings.sink()).volume, 8, 1e-7);
  }
  EXPECT_THAT(warnings.messages, ElementsAre(HasSubstr("1 small hole"), HasSubstr("convex hull")));
  EXPECT_THAT(refusal([] { repair_rock(ramp(2), no_warning); }), HasSubstr("flat"));
}

}  // namespace
}  // namespace scree::test

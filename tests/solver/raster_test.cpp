// A raster must answer as the mesh of its own triangles does.
#include <random>

#include "scree/solver/terrain/resample.hpp"
#include "scree/solver/terrain/world.hpp"
#include "scree/tests/solver/runs.hpp"

namespace scree::test {
namespace {

// North up, south up, turned, and mirrored with cells that are not square.
constexpr PlanGrid kGrids[] = {{{-9, 11}, {0.25, 0}, {0, -0.25}, 75, 90},
                               {{-9, -11}, {0.25, 0}, {0, 0.25}, 75, 90},
                               {{-14, 3}, {0.2, 0.15}, {0.15, -0.2}, 75, 90},
                               {{9, 11}, {-0.25, 0}, {0, -1.5}, 75, 15}};

double bumpy(double x, double y) {
  return 2000 - 0.5 * x + 0.2 * std::sin(3 * x + y) * std::sin(2 * y);
}
double holed(double x, double y) {
  return std::sin(37 * x * y + x) > 0.9 || x > 6 + std::sin(y) ? NAN : bumpy(x, y);
}

SCREE_FUNCTION void expect_same_answers(const TerrainView& raster, const TerrainView& mesh,
                                        Vec3 point) {
  const SignedDistance ours = raster.signed_distance(point), theirs = mesh.signed_distance(point);
  ASSERT_NEAR(fabs(ours.distance), fabs(theirs.distance), 1e-9);
  ASSERT_EQ(ours.past_boundary, theirs.past_boundary);
  ASSERT_EQ(ours.distance < 0, theirs.distance < 0);
  ASSERT_NEAR(max(raster.ground_below(point), 0.0), max(mesh.ground_below(point), 0.0), 1e-9);
}

TEST(Raster, ResampledHasTheOldHeightsAtItsNodesAndIsStraightBetween) {
  Scene scene;
  scene.terrain = {
      {.heights = resample(
           {.heights = raster_of({{-9.125, 11.125}, {0.25, 0}, {0, -0.25}, 75, 90}, bumpy)}, 2)}};
  const World world(scene);
  const auto height = [&](double x, double y) {
    return world.on_host().ground_below(Vec3{x, y, 2100} - world.origin()) + world.origin().z;
  };
  for (const double x : {-6, 0, 4}) {
    EXPECT_NEAR(height(x, 2), bumpy(x, 2), 1e-9);
    EXPECT_NEAR(height(x + 1, -4), (bumpy(x, -4) + bumpy(x + 2, -4)) / 2, 1e-9);
  }
}

TEST(Raster, SoundsAsItsMeshDoes) {
  std::mt19937 random(1);
  std::uniform_real_distribution<double> spread(-12, 12);
  for (const PlanGrid& grid : kGrids) {
    Scene raster, mesh;
    raster.terrain = {{.heights = raster_of(grid, holed)}};
    mesh.terrain = {{raster.terrain[0].heights.triangulated()}};
    const World first(raster), second(mesh);
    for (int n = 0; n < 3000; ++n) {
      const double x = spread(random), y = spread(random),
                   z = bumpy(x, y) + std::pow(spread(random) / 6, 3);
      ASSERT_NO_FATAL_FAILURE(
          expect_same_answers(first.on_host().terrain, second.on_host().terrain, {x, y, z}));
    }
  }
}

TEST(Raster, BouncesABlockAsItsMeshDoes) {
  for (const PlanGrid& grid : kGrids) {
    for (int trial = 0; trial < 10; ++trial) {
      Scene scene = empty_scene(1);
      scene.terrain = {{.ground = {0.6, 0.3}, .heights = raster_of(grid, bumpy)}};
      BlockRelease& block = add_block(scene, eota_shape({0.9, 0.7, 0.5}), {-2, 0.3 * trial, 2002});
      block.orientation = turn_about({1, 2, 1.0 * trial}, 50 * trial);
      const Vec3 on_raster = Running(scene).finish().block().position;
      scene.terrain[0].mesh = std::exchange(scene.terrain[0].heights, {}).triangulated();
      EXPECT_LT(norm(on_raster - Running(scene).finish().block().position), 1e-3) << trial;
      EXPECT_GT(on_raster.z, 2000);
    }
  }
}

TEST(Raster, JoinsAMeshWithoutATrip) {
  for (const double way : {-1.0, 1.0}) {
    Scene scene = empty_scene(2);
    scene.terrain = {{.ground = {0, 0.5},
                      .heights = raster_of({{-0.5, -10.5}, {1, 0}, {0, 1}, 21, 21},
                                           [](double, double) { return 0; })},
                     {height_field({{-20, -10, 0}, {0, 10, 0}}, 3, 7), {0, 0.5}}};
    add_block(scene, box_shape(uniform(1)), {-8 * way, -6, 0.5}).velocity = {8 * way, 6, 0};
    EXPECT_LT(norm(Running(scene).finish().block().position - Vec3{8 * way, 6, 0.5}), 1e-8);
  }
}

}  // namespace
}  // namespace scree::test

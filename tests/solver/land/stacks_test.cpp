// Making, editing and meshing the stacks, against the volumes of simple solids.
#include "scree/solver/geometry/polyhedron.hpp"
#include "scree/solver/landscape/layers/land_surface.hpp"
#include "scree/tests/solver/land/lands.hpp"

namespace scree::test {
namespace {

using testing::HasSubstr;

TEST(LayerStacks, KeepTheOverhangOfAMesh) {
  const std::array<double, 2> profile[] = {{0, 0}, {8, 0}, {8, 3}, {5, 3}, {5, 5}, {10, 5}};
  const TerrainPiece pieces[] = {{.mesh = extrude_profile(profile, 4, false)}};
  const LayerStacks stacks = landscape::make_stacks(pieces, {.cell = 0.5, .floor = -1});
  EXPECT_NEAR(volume(stacks, LayerMaterial::kAir), 3 * 3 * 4, 1e-5);
  EXPECT_NEAR(volume(stacks, LayerMaterial::kBedrock), (10 * 1 + 2 * 5 + 3 * 2) * 4, 1e-5);
  // 48 columns have a roof.
  EXPECT_EQ(stacks.bytes(), 4 * (160 + 1) + 4 * (160 + 2 * 48));
}

TEST(LayerStacks, UniteMeshesThatOverlap) {
  const std::array<double, 2> profile[] = {{-4, 0}, {4, 0}};
  const TerrainPiece pieces[] = {{.mesh = extrude_profile(profile, 8, false)},
                                 {.mesh = box_shape({2, 2, 2}).surface}};
  const LayerStacks stacks = landscape::make_stacks(pieces, {.cell = 0.5, .floor = -2});
  EXPECT_NEAR(volume(stacks, LayerMaterial::kBedrock), 8 * 8 * 2 + 4, 1e-5);
  EXPECT_EQ(volume(stacks, LayerMaterial::kAir), 0);
}

TEST(LayerStacks, TakeLayersOnTopOrInPlaceOfBedrock) {
  const LayerStacks bare = plane_land(0.2);
  const Area square{{{{{{-2, -2}, {2, -2}, {2, 2}, {-2, 2}}}}}};
  const LayerStacks on_top = laid(bare, {.area = square, .thickness = 0.5});
  EXPECT_NEAR(volume(on_top, LayerMaterial::kSand), 8, 1e-5);
  EXPECT_NEAR(gain(bare, on_top), 8, 1e-5);
  const LayerStacks buried = laid(
      bare,
      {.material = LayerMaterial::kRocks, .area = square, .thickness = 0.5, .is_buried = true});
  EXPECT_NEAR(volume(buried, LayerMaterial::kRocks), 8, 1e-5);
  EXPECT_EQ(buried.heights(), bare.heights());
  EXPECT_NEAR(
      volume(laid(bare, {.material = LayerMaterial::kWater, .level = 0}), LayerMaterial::kWater),
      0.5 * 10 * 2 * 20, 1e-3);
}

TEST(Edits, MoveTheVolumesOfTheirShapes) {
  const LayerStacks flat = plane_land(0, {.cell = 0.05});
  const auto expect_carved = [&](const landscape::Tool& tool, double expected) {
    EXPECT_NEAR(-gain(flat, without(flat, tool)), expected, 0.005 * expected)
        << static_cast<int>(tool.shape);
  };
  expect_carved(ball_tool({0, 0, -5}, 3), 36 * kPi);
  expect_carved(box_tool({-1, -2, -4}, {1, 2, -1}), 24);
  for (const Vec3 way : {Vec3{6, 0, 0}, Vec3{2, 4, 4}, Vec3{0, 0, 6}})
    expect_carved({.shape = ToolShape::kTunnel,
                   .path = {{-2, -1, -9}, Vec3{-2, -1, -9} + way},
                   .radius = 1.5},
                  kPi * 2.25 * 6 + 4.5 * kPi);
  landscape::Tool mesh{.shape = ToolShape::kMesh, .mesh = eota_shape({2, 2, 2}).surface};
  for (Vec3& vertex : mesh.mesh.vertices) vertex.z -= 4;
  expect_carved(mesh, 8 * 17.0 / 24);

  const std::vector<Vec3> across{{-12, 0, 0}, {12, 0, 0}};
  expect_carved({.shape = ToolShape::kCrack, .path = across, .width = 1, .depth = 6}, 3 * 20);
  expect_carved(
      {.shape = ToolShape::kDitch, .path = across, .width = 2, .depth = 3, .side_slope = 45},
      15 * 20);
  const landscape::Tool berm{
      .shape = ToolShape::kBerm, .path = across, .width = 2, .height = 3, .side_slope = 45};
  EXPECT_NEAR(gain(flat, with(flat, berm)), 15 * 20, 0.1);
}

TEST(Edits, TurnBedrockIntoRocksAndSandThatDrop) {
  const LayerStacks cave = without(plane_land(), box_tool({-2, -2, -6}, {2, 2, -3}));
  const LayerStacks after = edited(cave, box_tool({-1, -1, -3.5}, {1, 1, -2}),
                                   {EditMode::kTurn, LayerMaterial::kRocks, 0.25});
  EXPECT_NEAR(volume(after, LayerMaterial::kRocks), 3, 1e-5);
  EXPECT_NEAR(volume(after, LayerMaterial::kSand), 1, 1e-5);
  EXPECT_EQ(after.solid_volume(), cave.solid_volume());
  // They lie on the cave's floor, so nothing is left where they were.
  EXPECT_EQ(gain(after, without(after, box_tool({-1, -1, -4.99}, {1, 1, -2.01}))), 0);
}

TEST(Edits, FloodWhatTheyOpenUnderTheSea) {
  const LayerStacks coast = plane_land(0, {.cell = 0.25, .sea_level = -1});
  EXPECT_NEAR(volume(without(coast, box_tool({-1, -1, -3}, {1, 1, 1})), LayerMaterial::kWater), 8,
              1e-5);
}

TEST(Edits, RefuseMoreLayersThanAColumnHolds) {
  LayerStacks stacks = plane_land(0, {.cell = 5});
  EXPECT_THAT(refusal([&] {
                for (int n = 1; n < 60; ++n)
                  stacks = without(stacks, box_tool({-9, -9, -0.2 * n}, {9, 9, -0.2 * n + 0.1}));
              }),
              HasSubstr("more than 95 layers"));
}

// The ray keeps only some of its crossings, which would no longer pair up.
TEST(Edits, RefuseAToolWithTooManyFacesOverAColumn) {
  landscape::Tool tool{.shape = ToolShape::kMesh};
  for (int n = 1; n < 60; ++n)
    append(tool.mesh, surface_of(polyhedron_of({{-1, -1, -5 - 0.05 * n}, {1, 1, -5 + 0.05 * n}})));
  EXPECT_THAT(refusal([&] { without(plane_land(), tool); }), HasSubstr("more than 95 layers"));
}

// A wall stands where its columns end, and so up to half a cell off.
TEST(LandSurface, LiesOnAPlaneAndFacesUp) {
  for (const auto& [gradient, tolerance] :
       {std::pair(0.0, 1e-6), {0.3, 0.03}, {0.84, 0.03}, {5.67, 0.5}}) {
    const TriangleMesh mesh = land_surface_of(plane_land(gradient), {}).mesh;
    const Vec3 normal = unit(Vec3{-gradient, 0, 1});
    double farthest = 0, area = 0;
    for (const Vec3& vertex : mesh.vertices) farthest = max(farthest, fabs(dot(normal, vertex)));
    for (int t = 0; t < mesh.triangle_count(); ++t) area += mesh.area_vector(t).z;
    EXPECT_LT(farthest / 0.25, tolerance) << gradient;
    EXPECT_NEAR(area, square(19.75), 1e-3);
    // The tiles are welded, so its rim is the only open edge.
    EXPECT_EQ(boundary_loops(mesh).size(), 1);
  }
}

TEST(LandSurface, ClosesACaveAndFacesIntoIt) {
  TriangleMesh mesh = land_surface_of(without(plane_land(), ball_tool({-2, -2, -6}, 4)), {}).mesh;
  std::erase_if(mesh.triangles,
                [&](const auto& corners) { return mesh.vertices[corners[0]].z > -1; });
  EXPECT_TRUE(boundary_loops(mesh).empty());
  for (auto& corners : mesh.triangles) std::swap(corners[0], corners[1]);
  EXPECT_NEAR(mass_properties(mesh).volume / (4 * kPi / 3 * 64), 1, 0.015);
}

TEST(LandSurface, IsCoveredByWhatFillsItsSkin) {
  LayerStacks stacks = with(plane_land(0, {.cell = 1}), box_tool({-10, -10, 0}, {-3, 10, 0.08}),
                            LayerMaterial::kSand);
  stacks = with(stacks, box_tool({3, -10, 0}, {10, 10, 0.02}), LayerMaterial::kRocks);
  const landscape::LandSurface skin = land_surface_of(stacks, {});
  for (int v = 0; v < skin.mesh.vertex_count(); ++v) {
    const double x = skin.mesh.vertices[v].x;
    EXPECT_NEAR(skin.covers[v][LayerMaterial::kSand], x < -3 ? 0.8 : 0, 0.01);
    EXPECT_NEAR(skin.covers[v][LayerMaterial::kRocks], x > 3 ? 0.2 : 0, 0.01);
    EXPECT_NEAR(skin.covers[v].sum(), 1, 1e-12);
  }
}

}  // namespace
}  // namespace scree::test

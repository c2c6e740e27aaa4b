#include "scree/solver/geometry/polyhedron.hpp"
#include "scree/solver/landscape/layers/land_surface.hpp"
#include "scree/solver/landscape/layers/rock_pile.hpp"
#include "scree/tests/solver/land/lands.hpp"

namespace scree::test {
namespace {

TEST(RockTile, HasRocksThatTouchAndDoNotOverlapEvenAcrossItsSides) {
  const landscape::RockTile tile = landscape::make_rock_tile(3);
  const auto depth = [&](int rock, Vec3 shift, Vec3 point) {
    return depth_in(tile.rocks[rock], point - tile.centres[rock] - shift);
  };
  // Two rocks touch if a part of one lies within a hair's breadth of the other.
  const auto touches = [&](int rock, int other, Vec3 shift) {
    const Vec3 way = tile.centres[other] + shift - tile.centres[rock];
    ConvexPolyhedron common = tile.rocks[rock];
    if (norm(way) > bounding_radius(common) + bounding_radius(tile.rocks[other])) return false;
    for (const HullFace& face : tile.rocks[other].faces)
      common = clipped(common, {way + (face.offset + 1e-8) * face.normal, face.normal});
    return !common.faces.empty();
  };
  std::vector<int> contacts(tile.rocks.size());
  int across_sides = 0;
  for (int a = 0; a < std::ssize(tile.rocks); ++a) {
    for (int b = 0; b < std::ssize(tile.rocks); ++b) {
      const Vec3 tiles = (tile.centres[a] - tile.centres[b]) / tile.side;
      const Vec3 shift =
          tile.side * Vec3{std::round(tiles.x), std::round(tiles.y), std::round(tiles.z)};
      for (const Vec3& corner : tile.rocks[a].vertices)
        ASSERT_TRUE(a == b || depth(b, shift, tile.centres[a] + corner) < 1e-9);
      if (a == b || !touches(a, b, shift)) continue;
      ++contacts[a];
      across_sides += norm(shift) > 1 ? 1 : 0;
    }
  }
  EXPECT_GE(std::ranges::min(contacts), 3);
  EXPECT_GT(across_sides, 50);
  EXPECT_THAT(tile.packing, testing::AllOf(testing::Gt(0.6), testing::Lt(0.75)));
  EXPECT_GT(landscape::make_rock_tile(3, false).packing, 0.98);
}

TEST(RockPile, HasOneRockInEachCubeOfItsSize) {
  const landscape::RockTile tile = landscape::make_rock_tile(0);
  const Box layer{{-5, -5, 0}, {5, 5, 2.5}};
  const LayerStacks stacks =
      with(plane_land(), box_tool(layer.low, layer.high), LayerMaterial::kRocks);
  const std::vector<landscape::PlacedRock> rocks = *place_rocks(stacks, tile, 0.5);
  EXPECT_EQ(rocks.size(), 2000);
  for (const landscape::PlacedRock& rock : rocks) EXPECT_TRUE(layer.contains(rock.centre));
  EXPECT_NEAR(place_rocks(stacks, tile, 0.5, 1.25)->size(), 1000, 100);
  EXPECT_FALSE(place_rocks(stacks, tile, 0.05));
}

TEST(RockPile, GivesBlocksThatAreClearOfTheGround) {
  const landscape::RockTile tile = landscape::make_rock_tile(0);
  const auto [rest, taken] =
      extract_rocks(laid(plane_land(0.3), {.material = LayerMaterial::kRocks, .thickness = 1.5}),
                    {{-4, -4, -9}, {4, 4, 9}}, false);
  EXPECT_NEAR(volume(taken, LayerMaterial::kRocks), 96, 1e-4);
  double solid = 0;
  for (const BlockRelease& block :
       blocks_of(*place_rocks(taken, tile, 0.6), tile, 0.6, land_surface_of(rest, {}).mesh)) {
    solid += block.own_shape->volume;
    for (const Vec3& corner : block.own_shape->hull.vertices)
      EXPECT_GT((block.position + corner).z - 0.3 * (block.position + corner).x, -0.01);
  }
  EXPECT_THAT(solid / (96 * tile.packing), testing::AllOf(testing::Gt(0.8), testing::Lt(1.02)));
}

TEST(RockPile, TakesAnOverhangAndNoMore) {
  const LayerStacks cliff = without(with(plane_land(), box_tool({0, -10, 0}, {10, 10, 4})),
                                    box_tool({0, -10, 0}, {3, 10, 1}));
  const auto [rest, taken] = extract_rocks(cliff, {{-9, -2, -9}, {9, 2, 9}}, true);
  EXPECT_NEAR(gain(rest, cliff), 3 * 3 * 4, 1e-4);
  EXPECT_NEAR(volume(taken, LayerMaterial::kRocks), 3 * 3 * 4, 1e-4);
}

TEST(RockPile, TakesBouldersOnTheFloorThatTheyLieOn) {
  const LayerStacks cave = without(plane_land(), box_tool({-5, -5, -6}, {5, 5, -2}));
  const LayerStacks after = landscape::with_boulders(cave, {{{0, 0, -5.5}, 1.5}, {{8, 8, 0.5}, 1}});
  EXPECT_NEAR(volume(after, LayerMaterial::kRocks), 2.5, 1e-7);
  EXPECT_NEAR(volume(after, LayerMaterial::kAir), 400 - 1.5, 1e-4);
}

}  // namespace
}  // namespace scree::test

#include "scree/solver/landscape/layers/stabilise.hpp"
#include "scree/tests/solver/land/lands.hpp"

namespace scree::test {
namespace {

constexpr landscape::Settings kAngles{.rocks = {40, 43}, .sand = {30, 34}};

double angle_between(const LayerStacks& stacks, Vec2 high, Vec2 low) {
  const std::vector<double> heights = stacks.heights();
  return atan((value_at(stacks, heights, high) - value_at(stacks, heights, low)) /
              norm(high - low)) /
         radians(1);
}

LayerStacks sand_ridge(double side_slope) {
  return with(plane_land(),
              {.shape = ToolShape::kBerm,
               .path = {{0.125, -12, 0}, {0.125, 12, 0}},
               .height = 3,
               .side_slope = side_slope},
              LayerMaterial::kSand);
}

TEST(Talus, StartsAtASteeperAngleThanItStopsAt) {
  EXPECT_EQ(stabilised(sand_ridge(33), kAngles).heights(), sand_ridge(33).heights());
  const LayerStacks slid = stabilised(sand_ridge(35), kAngles);
  EXPECT_NEAR(angle_between(slid, {1, 0}, {4, 0}), 30, 0.2);
  EXPECT_EQ(slid.volumes(), sand_ridge(35).volumes());
}

TEST(Talus, GivesEachMaterialItsOwnAngle) {
  const LayerStacks rocks =
      poured(plane_land(), kAngles, {LayerMaterial::kRocks, {0.1, 0.1, 9}, 60});
  const LayerStacks heap = poured(rocks, kAngles, {LayerMaterial::kSand, {0.1, 0.1, 9}, 20});
  // Sand cannot stay on the rocks, and skirts them.
  EXPECT_NEAR(angle_between(heap, {1.1, 0.1}, {2.1, 0.1}), 40, 1);
  EXPECT_NEAR(angle_between(heap, {3.8, 0.1}, {4.8, 0.1}), 30, 1);
  EXPECT_EQ(value_at(heap, heap.thicknesses(LayerMaterial::kSand), {0.6, 0}), 0);
}

TEST(Talus, LiesOnABeachAndDoesNotSinkIntoIt) {
  const LayerStacks beach = laid(plane_land(), {.thickness = 2});
  const LayerStacks after = poured(beach, kAngles, {LayerMaterial::kRocks, {0, 0, 9}, 30});
  EXPECT_NEAR(volume(without(after, box_tool({-10, -10, 2}, {10, 10, 9})), LayerMaterial::kRocks),
              0, 1e-9);
}

TEST(Talus, FreesWhatIsBuriedAsItsCoverSlidesOff) {
  const LayerStacks wall =
      with(plane_land(), box_tool({-1, -10, 0}, {1, 10, 6}), LayerMaterial::kRocks);
  const LayerStacks capped = with(wall, box_tool({-1, -10, 0}, {1, 10, 7}), LayerMaterial::kSand);
  const LayerStacks heap = stabilised(capped, kAngles);
  EXPECT_EQ(heap.volumes(), capped.volumes());
  for (double x = 0.125; x < 6; x += 0.25)
    EXPECT_LT(angle_between(heap, {x, 0}, {x + 0.25, 0}), 43.2);
}

// A cliff 4 m high, whose foot is undercut by 3 m to a height of 1 m.
TEST(Talus, FallsOverAnEdgeAndSpreadsUnderAnOverhang) {
  const LayerStacks cliff = without(with(plane_land(), box_tool({0, -10, 0}, {10, 10, 4})),
                                    box_tool({0, -10, 0}, {3, 10, 1}));
  const LayerStacks loaded = with(cliff, box_tool({0, -10, 4}, {2, 10, 8}), LayerMaterial::kSand);
  const LayerStacks after = stabilised(loaded, kAngles);
  EXPECT_EQ(after.solid_volume(), loaded.solid_volume());
  EXPECT_NEAR(angle_between(after, {-0.6, 0}, {-2.1, 0}), 30, 0.2);
  // From the lip on, it falls away at its angle: a wedge of 1 m by 1 / tan 30, and the lip's
  // column.
  const double in_notch = -gain(after, without(after, box_tool({0, -10, 0}, {3, 10, 1}))) / 20;
  EXPECT_NEAR(in_notch, 0.5 / tan(radians(30)) + 0.125, 0.03);
}

TEST(Talus, DoesNotPassAWallOneColumnThick) {
  const LayerStacks pen = with(plane_land(), box_tool({2, -10, 0}, {2.25, 10, 9}));
  const LayerStacks after = poured(pen, kAngles, {LayerMaterial::kSand, {1, 0, 20}, 40});
  EXPECT_NEAR(volume(after, LayerMaterial::kSand), 40, 1e-6);
  EXPECT_EQ(volume(without(after, box_tool({-10, -10, 0}, {2, 10, 20})), LayerMaterial::kSand), 0);
}

TEST(Talus, ChokesACaveThatItIsPouredInto) {
  const LayerStacks cave = without(plane_land(), box_tool({-6, -6, -3}, {6, 6, -1}));
  const LayerStacks after = poured(cave, kAngles, {LayerMaterial::kSand, {0.1, 0.1, -1.5}, 1000});
  const double cone = kPi / 3 * 8 / square(tan(radians(30)));
  EXPECT_GT(volume(after, LayerMaterial::kSand), 0.9 * cone);
  EXPECT_LT(volume(after, LayerMaterial::kSand), 2 * cone);
  EXPECT_EQ(after.heights(), cave.heights());
  EXPECT_THAT(refusal([&] { poured(cave, kAngles, {LayerMaterial::kSand, {0, 0, -0.5}, 1}); }),
              testing::HasSubstr("inside the bedrock"));
}

// Shares of a single tick once went back and forth for ever.
TEST(Talus, ComesToRestOnRoughLedges) {
  LayerStacks stacks = without(plane_land(), {.shape = ToolShape::kDitch,
                                              .path = {{-12, -3, 0}, {12, 4, 0}},
                                              .width = 4,
                                              .depth = 5,
                                              .side_slope = 75,
                                              .roughness = 1,
                                              .roughness_length = 4});
  stacks = edited(stacks, box_tool({-10, -10, -1}, {10, 10, 1}),
                  {EditMode::kTurn, LayerMaterial::kRocks, 0.4});
  const LayerStacks after = stabilised(stacks, kAngles);
  EXPECT_NE(after.heights(), stacks.heights());
  EXPECT_EQ(after.volumes(), stacks.volumes());
  EXPECT_EQ(stabilised(after, kAngles).heights(), after.heights());
}

}  // namespace
}  // namespace scree::test

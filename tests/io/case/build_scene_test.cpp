#include <gmock/gmock.h>

#include "scree/tests/io/case/sample_case.hpp"

namespace scree::test {
namespace {

Scene scene_from(const io::Case& input) {
  return io::build_scene(input, [](const std::string&) {});
}

io::Case scattered_blocks(int count, int seed) {
  io::Case input = case_from(kSampleCase, {"block.0.orientation=random", "block.0.scatter=0.5"});
  input.run.seed = seed;
  input.blocks.assign(count, io::BlockEntry(input.blocks.at(0)));
  return input;
}

TEST(BuildScene, LinksNamesAndGivesBareTerrainTheDefaults) {
  const Scene scene =
      scene_from(case_from(kSampleCase + "[[terrain]]\nprofile = [[3, 0], [9, 0]]\nwidth = 4\n"));
  EXPECT_EQ(scene.terrain.at(0).ground.friction, 0.9);
  EXPECT_EQ(scene.terrain.at(1).ground.friction, Ground{}.friction);
  EXPECT_EQ(scene.fills.at(0).material, 1);
}

TEST(BuildScene, SharesEqualShapesAndNormalisesOrientations) {
  const Scene scene = scene_from(case_from(kSampleCase + R"([[block]]
      shape = "eota"
      size = [1, 2, 3]
      [[block]]
      shape = "box"
      size = [1, 2, 3]
      orientation = [0, 0, 2, 0])"));
  EXPECT_EQ(scene.shapes.size(), 2);
  EXPECT_EQ(scene.blocks.at(1).shape, 1);
  EXPECT_EQ(scene.blocks.at(2).shape, 0);
  EXPECT_EQ(scene.blocks.at(2).orientation, (Quaternion{0, {0, 1, 0}}));
}

TEST(BuildScene, LeavesAScannedRockInItsOwnPlace) {
  const TempFolder folder;
  folder.write("rock.xyz", "10 20 30\n14 20 30\n10 24 30\n10 20 34\n");
  folder.write("case.toml", "run.duration = 1\nblock = [{file = 'rock.xyz'}]");
  const Scene scene = scene_from(io::read_case(folder.path()));
  EXPECT_LT(norm(scene.blocks.at(0).position - Vec3{11, 21, 31}), 1e-12);
}

TEST(BuildScene, RoughensByTheSeed) {
  const auto vertices = [](const char* seed) {
    const Scene scene = scene_from(case_from(kSampleCase, {"terrain.0.roughness=0.1", seed}));
    return scene.terrain.at(0).mesh.vertices;
  };
  EXPECT_TRUE(vertices("run.seed=1") == vertices("run.seed=1"));
  EXPECT_FALSE(vertices("run.seed=1") == vertices("run.seed=2"));
}

TEST(BuildScene, DrawsDependOnSeedAndIdAlone) {
  const BlockRelease block = scene_from(scattered_blocks(2, 7)).blocks.at(1);
  const BlockRelease in_a_crowd = scene_from(scattered_blocks(9, 7)).blocks.at(1);
  const BlockRelease reseeded = scene_from(scattered_blocks(2, 8)).blocks.at(1);
  EXPECT_EQ(block.position, in_a_crowd.position);
  EXPECT_EQ(block.orientation, in_a_crowd.orientation);
  EXPECT_NE(block.position, reseeded.position);
  EXPECT_NE(block.orientation, reseeded.orientation);
}

TEST(BuildScene, DrawsAreUniform) {
  constexpr int kCount = 20'000;
  Box reach;
  Vec3 mean_axis, mean_square;
  for (const BlockRelease& block : scene_from(scattered_blocks(kCount, 1)).blocks) {
    reach.include(block.position);
    const Vec3 axis = rotation_matrix(block.orientation) * Vec3{0, 0, 1};
    mean_axis += axis / kCount;
    mean_square += each_product(axis, axis) / kCount;
  }
  EXPECT_LT(norm(reach.low - Vec3{-0.5, -0.5, 5}), 1e-3);
  EXPECT_LT(norm(reach.high - Vec3{0.5, 0.5, 5}), 1e-3);
  // The moments of a point that is uniform on the sphere.
  EXPECT_LT(norm(mean_axis), 0.02);
  EXPECT_LT(norm(mean_square - uniform(1.0 / 3)), 0.01);
}

}  // namespace
}  // namespace scree::test

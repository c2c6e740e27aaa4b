#include <gmock/gmock.h>

#include "scree/io/case/loaded_case.hpp"
#include "scree/tests/io/case/sample_case.hpp"

namespace scree::test {
namespace {

Scene scene_from(const io::Case& input) {
  return io::load_case(input, [](const std::string&) {}, *single_rank()).scene;
}

TEST(Model, LinksNamesAndGivesBareTerrainTheDefaults) {
  const Scene scene =
      scene_from(case_from(kSampleCase + "[[terrain]]\nprofile = [[3, 0], [9, 0]]\nwidth = 4\n"));
  EXPECT_EQ(scene.terrain.at(0).ground.friction, 0.9);
  EXPECT_EQ(scene.terrain.at(1).ground.friction, Ground{}.friction);
  EXPECT_EQ(scene.fills.at(0).material, 1);
}

TEST(Model, SharesEqualShapesAndNormalisesOrientations) {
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

TEST(Model, LeavesAScannedRockInItsOwnPlace) {
  const TempFolder folder;
  folder.write("rock.xyz", "10 20 30\n14 20 30\n10 24 30\n10 20 34\n");
  folder.write("case.toml", "run.duration = 1\nblock = [{file = 'rock.xyz'}]");
  const Scene scene = scene_from(io::read_case(folder.path()));
  EXPECT_LT(norm(scene.blocks.at(0).position - Vec3{11, 21, 31}), 1e-12);
}

TEST(Model, RoughensByTheSeed) {
  const auto vertices = [](const char* seed) {
    const Scene scene = scene_from(case_from(kSampleCase, {"terrain.0.roughness=0.1", seed}));
    return scene.terrain.at(0).mesh.vertices;
  };
  EXPECT_TRUE(vertices("run.seed=1") == vertices("run.seed=1"));
  EXPECT_FALSE(vertices("run.seed=1") == vertices("run.seed=2"));
}

TEST(Model, KeysReplaceAPresetWhereverTheyStand) {
  const io::Case input = case_from(
      "run.duration = 1\n[ground.rock]\nfriction = 0.33\npreset = 'bedrock'\nrolling = 0.5\n");
  const Ground ground = case_from(io::resolved_case(input)).grounds.at(0).ground;
  EXPECT_EQ(ground.friction, 0.33);
  EXPECT_EQ(ground.rolling, 0.5);
  EXPECT_EQ(ground.restitution, 0.46);
}

TEST(Model, NamedShapesHaveTheirProportions) {
  const Scene scene =
      scene_from(case_from("run.duration = 1\n[[block]]\nshape = 'mixed'\nvolume = 1\n"));
  ASSERT_EQ(scene.shapes.size(), 3);
  const Vec3 sides[] = {{1, 1, 1}, {2, 1, 1}, {2, 2, 1}};
  for (int n = 0; n < 3; ++n)
    EXPECT_LT(norm(scene.shapes[n].surface.bounds().size() - sides[n]), 1e-12);
}

}  // namespace
}  // namespace scree::test

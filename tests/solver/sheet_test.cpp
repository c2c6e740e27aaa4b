// Open sheets stop a block from either side.
#include <gmock/gmock.h>

#include "scree/tests/solver/runs.hpp"

namespace scree::test {
namespace {

// From a line of (x, z), 40 m wide in so many strips.
TriangleMesh sheet(const Polyline& section, int strips = 1) {
  const int count = static_cast<int>(section.size()) - 1;
  TriangleMesh mesh = height_field({{0, -20, 0}, {1.0 * count, 20, 0}}, count, strips);
  for (Vec3& vertex : mesh.vertices) {
    const Vec2 corner = section[std::lround(vertex.x)];
    vertex = {corner.x, vertex.y, corner.y};
  }
  return mesh;
}

class Sheet : public testing::TestWithParam<ContactMethod> {
 protected:
  static Scene with(const TriangleMesh& mesh, double duration, const Ground& ground = {0, 0}) {
    Scene scene = level_scene(duration, ground);
    scene.run.contacts = GetParam();
    scene.terrain.push_back({mesh, ground});
    return scene;
  }
};
INSTANTIATE_TEST_SUITE_P(, Sheet, testing::Values(ContactMethod::kExact, ContactMethod::kCrowd));

TEST_P(Sheet, ThatIsUprightGivesTheSameReboundOnBothSides) {
  // Sunk in the ground, standing on it, and with no ground at all.
  for (const double foot : {-1.0, 0.0, 1.0}) {
    for (const double side : {-1, 1}) {
      for (const Shape& shape : {box_shape(uniform(0.5)), sphere_shape(0.25)}) {
        Scene scene = with(sheet({{0, foot}, {0, 30}}, 7), 1, {0, 0.5});
        if (foot > 0) scene.terrain.erase(scene.terrain.begin());
        scene.run.gravity = {};
        add_block(scene, shape, {3.25 * side, 1, 3}).velocity = {-15 * side, 0, 0};
        Running run(scene);
        EXPECT_NEAR(run.finish().block().position.x, side * (0.25 + 7.5 * 0.8), 1e-2) << foot;
        EXPECT_THAT(run.warnings(), testing::IsEmpty());
      }
    }
  }
}

TEST_P(Sheet, ThatIsARoofHoldsFromAboveAndFromBelow) {
  Scene scene = with(sheet({{-5, 2}, {5, 2}}), 2);
  add_block(scene, box_shape(uniform(0.5)), {0, 5, 4});
  add_block(scene, box_shape(uniform(0.5)), {0, -5, 1.5}).velocity = {0, 0, 20};
  Running run(scene);
  double highest = 0;
  run.finish([&] { highest = max(highest, run.block(1).position.z); });
  EXPECT_NEAR(highest, 1.75, 5e-3);
  EXPECT_NEAR(run.block(0).position.z, 2.25, 5e-3);
  EXPECT_NEAR(run.block(1).position.z, 0.25, 5e-3);
  EXPECT_THAT(run.warnings(), testing::IsEmpty());
}

TEST_P(Sheet, ThatLeansStopsTumblingBlocksUnderIt) {
  Scene scene = with(sheet({{5, 9}, {7, 4}, {10, -1}}, 16), 3, {0.6, 0.2});
  add_block(scene, eota_shape({0.8, 0.6, 0.5}), {0, 0, 1.5}).velocity = {25, 3, -2};
  scene.blocks[0].spin = {0, 20, 5};
  const Repeats repeats(scene, {.random_orientation = true, .scatter = 0.5});
  for (int run = 0; run < 20; ++run) {
    scene.blocks = {repeats.sample(run)};
    ASSERT_LT(Running(scene).finish().block().position.x, 9.4) << run;
  }
}

TEST_P(Sheet, HoldsABlockThatSlidesAgainstItsBackAndRestsThere) {
  Scene scene = with(sheet({{2, -1}, {2, 3}}), 5, {0.1, 0});
  for (const double side : {-1, 1}) {
    scene.run.gravity = {5 * side, 0, -8};
    scene.blocks.clear();
    add_block(scene, box_shape({1, 1, 0.5}), {2 - 2 * side, 0, 0.25});
    const BlockRecord block = Running(scene).finish().block();
    EXPECT_EQ(block.fate, Fate::kStopped);
    EXPECT_NEAR(block.position.x, 2 - 0.5 * side, 5e-3);
  }
}

TEST_P(Sheet, ThatIsFoldedDoesNotTripABlockThatSlidesOffIt) {
  Scene scene = with(sheet({{-9, 5}, {0, 5}, {0, 1}}), 0.5);
  add_block(scene, box_shape(uniform(0.5)), {-2, 3, 5.25}).velocity = {10, 0, 0};
  EXPECT_NEAR(Running(scene).finish().block().velocity.x, 10, 0.01);
}

TEST_P(Sheet, ThatIsAGalleryWiderThanTheGroundHasAnInside) {
  Scene scene = with(sheet({{-5, -1}, {-5, 4}, {5, 4}, {5, -1}}), 1);
  scene.terrain[0].mesh = height_field({{-30, -19, 0}, {30, 19, 0}}, 1, 1);
  add_block(scene, box_shape(uniform(0.5)), {0, 0, 0.25}).velocity = {15, 0, 0};
  EXPECT_NEAR(Running(scene).finish().block().position.x, 4.75, 5e-3);
}

TEST_P(Sheet, ThatIsWeldedToTheGroundHasTwoSidesToo) {
  for (const double side : {-1, 1}) {
    TriangleMesh mesh = sheet({{-30, 0}, {0, 0}, {30, 0}});
    mesh.vertices.insert(mesh.vertices.end(), {{1, -20, 9}, {1, 20, 9}});
    mesh.triangles.insert(mesh.triangles.end(), {{2, 6, 7}, {2, 7, 3}});
    Scene scene = with(mesh, 1);
    scene.terrain.erase(scene.terrain.begin());
    add_block(scene, sphere_shape(0.3), {5 * side, 0, 2}).velocity = {-20 * side, 0, 0};
    EXPECT_GT(side * Running(scene).finish().block().position.x, 0);
  }
}

}  // namespace
}  // namespace scree::test

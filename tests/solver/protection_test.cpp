// Forests, zones, embankments and sheds.
#include <gmock/gmock.h>

#include <set>

#include "scree/solver/driver/ensemble/planting.hpp"
#include "scree/solver/geometry/convex_decomposition.hpp"
#include "scree/solver/terrain/embankment.hpp"
#include "scree/tests/solver/runs.hpp"

namespace scree::test {
namespace {

using testing::ElementsAre;

constexpr double kMass = 2700;

TEST(Forest, DragActsInsideItAndUnderItsCanopy) {
  for (const double height : {1.9, 2.1}) {
    Scene scene = level_flight(3);
    scene.run.step = 1e-3;
    scene.forests = {{area_of({rectangle({5, -5}, {15, 5})}), {500, height}}};
    // A force of c v takes c / m off the speed in each metre.
    EXPECT_NEAR(Running(scene).finish().block().velocity.x, height < 2 ? 10 : 10 - 10 * 500 / kMass,
                3e-3);
  }
}

TEST(Forest, AStemHoldsABlockOrTakesItsCapacity) {
  for (const double capacity : {50e3, 150e3}) {
    Scene scene = level_flight();
    scene.shapes = {sphere_shape(std::cbrt(0.75 / kPi))};
    scene.stems = {{{5, 0}, 0.2, 20, capacity}};
    Running run(scene);
    EXPECT_NEAR(run.finish().block().kinetic, max(135e3 - capacity, 0.0), 1e-3);
    const std::vector<Event> strikes = run->take_events();
    ASSERT_EQ(strikes.size(), 1);
    EXPECT_EQ(strikes[0].outcome, capacity < 135e3 ? Outcome::kBroke : Outcome::kHeld);
    EXPECT_NEAR(strikes[0].point.x, 4.8, 1e-3);
  }
}

TEST(Forest, EveryStemInOneRasterCellIsFound) {
  Scene scene = level_flight(0.6);
  scene.terrain = {{.heights = raster_of({{-12.5, 10}, {5, 0}, {0, -5}, 12, 4},
                                         [](double, double) { return 0; })}};
  scene.blocks[0].orientation = turn_about({0, 0, 1}, 45);
  scene.blocks[0].velocity.x = 40;
  // So weak that the block keeps its line. Its corner reaches out 0.707 m, which clips the third by
  // 7 mm. It misses the fourth by 1 cm, and flies over the fifth.
  scene.stems = {{{10.6, 0}, 0.1, 20, 1},
                 {{11.5, 0.3}, 0.05, 20, 1},
                 {{12.4, 0.8}, 0.1, 20, 1},
                 {{13.5, -0.817}, 0.1, 20, 1},
                 {{14.5, 0}, 0.1, 1, 1}};
  Running run(scene);
  std::vector<int> struck;
  for (const Event& strike : run.finish()->take_events()) struck.push_back(strike.index);
  EXPECT_THAT(struck, ElementsAre(0, 1, 2));
  EXPECT_NEAR(run.block().kinetic, 0.5 * kMass * 1600 - 3, 1e-3);
}

TEST(Forest, ALargeBlockBreaksEachStemOnce) {
  Scene scene = level_flight(4);
  scene.shapes = {box_shape({12, 12, 2})};
  scene.stems = plant(area_of({rectangle({7, -5}, {25, 5})}), 1, {0.1, 0, 10}, 20, 1, 0);
  Running run(scene);
  EXPECT_EQ(run.finish()->take_events().size(), scene.stems.size());
}

TEST(Forest, TwoStemsHoldABlockOnASteepSlope) {
  Scene scene = level_scene(5, {0.1, 0});
  scene.run.gravity = {5, 0, -8};
  scene.run.stop_at_rest = true;
  scene.stems = {{{2, 0.3}, 0.15, 20, 1e6}, {{2, -0.3}, 0.15, 20, 1e6}};
  add_block(scene, box_shape({1, 1, 0.5}), {0, 0, 0.25});
  const BlockRecord block = Running(scene).finish().block();
  EXPECT_EQ(block.fate, Fate::kStopped);
  EXPECT_NEAR(block.position.x, 2 - 0.15 - 0.5, 2e-3);
}

TEST(Forest, IsPlantedAtItsDensityAroundAClearing) {
  const Area area = area_of({rectangle({0, 0}, {400, 300}), rectangle({100, 100}, {300, 200})});
  const std::vector<Stem> stems = plant(area, 0.05, {0.3, 0.4, 1e5, 2}, 20, 1, 0);
  EXPECT_NEAR(stems.size(), 5000, 100);
  EXPECT_NEAR(mean_of(stems, [](const Stem& stem) { return square(log(stem.radius / 0.15)); }).mean,
              0.16, 0.01);
  for (const Stem& stem : stems) {
    ASSERT_FALSE(fabs(stem.place.x - 200) < 100 && fabs(stem.place.y - 150) < 50);
    ASSERT_NEAR(stem.capacity, 1e5 * square(stem.radius / 0.15), 1e-6);
  }
}

TEST(Zone, IsReachedAtTheStartOrWithinAStepButNotBesideTheTerrain) {
  Scene scene = level_flight();
  scene.terrain = {{height_field({{-5, -5, 0}, {9, 5, 0}}, 1, 1)}};
  for (const auto& [from, to] : {std::pair(-1.0, 0.01), {5.05, 5.06}, {10, 14}})
    scene.zones.push_back({"", area_of({rectangle({from, -5}, {to, 5})})});
  scene.lines = {line_at(12, {3, 1e9})};
  Running run(scene);
  const std::vector<Event> events = run.finish()->take_events();
  std::set<int> reached;
  for (const Event& arrival : of_kind(events, EventKind::kArrival)) reached.insert(arrival.index);
  EXPECT_THAT(reached, ElementsAre(0, 1));
  EXPECT_EQ(of_kind(events, EventKind::kCrossing).at(0).outcome, Outcome::kAdrift);
}

TEST(Zone, AndALineCountABlockThatFliesOverAGap) {
  Scene scene = level_flight();
  scene.terrain = {{height_field({{-5, -5, 0}, {9, 5, 0}}, 1, 1)},
                   {height_field({{15, -5, 0}, {30, 5, 0}}, 1, 1)}};
  scene.zones = {{"", area_of({rectangle({10, -5}, {14, 5})})}};
  scene.lines = {line_at(12)};
  Running run(scene);
  const std::vector<Event> events = run.finish()->take_events();
  EXPECT_FALSE(of_kind(events, EventKind::kArrival).empty());
  EXPECT_EQ(of_kind(events, EventKind::kCrossing).at(0).outcome, Outcome::kPassed);
  EXPECT_FALSE(run.block().lost_at);
}

TEST(Embankment, StandsOnTheSlopeAndStopsWhatIsLowerThanItsCrest) {
  for (const double above : {2.4, 3.6}) {
    Scene scene = level_flight();
    scene.terrain = {
        {height_field(square_of(40), 9, 9, [](double x, double) { return -0.1 * x; }), {0, 0}}};
    const TriangleMesh bank =
        build_embankment({{{12, -20}, {10, -8}, {10, 8}, {14, 20}}, 3, 2, 90}, scene);
    scene.terrain.push_back({bank, {0, 0}});
    // The ground at its line is 1 m down.
    scene.blocks[0].position.z = above - 1;
    EXPECT_NEAR(Running(scene).finish().block().position.x, above < 3 ? 8.5 : 20, 1e-3);
  }
}

TEST(Embankment, HasItsSlopeAndLetsNothingThrough) {
  Scene scene = level_scene(6, {0.7, 0.2});
  const TriangleMesh bank = build_embankment({{{10, -90}, {10, 90}}, 6, 2, 70}, scene);
  for (const Vec3& vertex : bank.vertices)
    EXPECT_NEAR(fabs(vertex.x - 10), 1 + (6 - vertex.z) / std::tan(radians(70)), 1e-9);
  scene.terrain.push_back({bank, {0.7, 0.2}});
  add_block(scene, eota_shape({0.8, 0.6, 0.5}), {3, 0, 1}).velocity = {9, 3, -2};
  for (const RunRecord& run : Repeats(scene, {.random_orientation = true, .scatter = 1}).run(100))
    ASSERT_LT(run.blocks[0].position.x, 9 - 6 / std::tan(radians(70)));
}

TEST(Shed, CarriesWhatLandsOnItAndLetsWhatIsUnderItPass) {
  Scene scene = level_scene(2, {0, 0});
  TriangleMesh roof = box_shape({6, 20, 0.5}).surface;
  for (Vec3& vertex : roof.vertices) vertex.z += 4;
  scene.terrain.push_back({roof, {1, 0}});
  add_block(scene, box_shape(uniform(1)), {0, 5, 8});
  add_block(scene, box_shape(uniform(1)), {-10, 0, 0.5}).velocity = {5, 0, 0};
  Running run(scene);
  run.finish();
  EXPECT_NEAR(run.block(0).position.z, 4.75, 1e-3);
  EXPECT_LT(norm(run.block(1).position - Vec3{0, 0, 0.5}), 1e-6);
  for (const int id : {0, 1}) EXPECT_NEAR(run.block(id).height, 0.5, 1e-3);
}

TEST(HollowBlock, StraddlesARidgeAndABlockThatItsHullWouldRestOn) {
  // An arch 2 m high with a gap of 1 m by 1 m, from the outline of its section.
  const Vec2 outline[] = {{-1.5, 0}, {-0.5, 0}, {-0.5, 1}, {0.5, 1},
                          {0.5, 0},  {1.5, 0},  {1.5, 2},  {-1.5, 2}};
  const std::array<int, 3> cap[] = {{0, 1, 2}, {0, 2, 7}, {2, 3, 7},
                                    {3, 6, 7}, {3, 5, 6}, {3, 4, 5}};
  TriangleMesh arch;
  for (int k = 0; k < 16; ++k)
    arch.vertices.push_back({outline[k % 8].x, k < 8 ? -1.0 : 1.0, outline[k % 8].y});
  for (const auto& [a, b, c] : cap)
    arch.triangles.insert(arch.triangles.end(), {{a, b, c}, {c + 8, b + 8, a + 8}});
  for (int k = 0; k < 8; ++k)
    arch.triangles.insert(arch.triangles.end(),
                          {{k, k + 8, (k + 1) % 8}, {(k + 1) % 8, k + 8, (k + 1) % 8 + 8}});

  for (const int parts : {1, 3}) {
    const Shape shape = with_convex_decomposition(shape_of_surface(arch), parts);
    Scene scene = empty_scene(1);
    scene.terrain = {{height_field(square_of(8), 64, 64, [](double x, double y) {
      return fabs(x) < 0.3 && y < -1 ? 0.6 : 0;
    })}};
    add_block(scene, shape, shape.given_centre + Vec3{0, -4, 0.7});
    add_block(scene, shape, shape.given_centre + Vec3{0, 4, 0.7});
    add_block(scene, box_shape({0.6, 1, 0.6}), {0, 4, 0.3});
    Running run(scene);
    run.finish();
    for (const int id : {0, 1})
      EXPECT_NEAR(run.block(id).position.z - shape.given_centre.z, parts == 1 ? 0.6 : 0, 2e-3)
          << parts;
  }
}

}  // namespace
}  // namespace scree::test

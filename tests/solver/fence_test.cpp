// What a net covers, and how fences and stems wear out.
#include <gmock/gmock.h>

#include "scree/tests/solver/runs.hpp"

namespace scree::test {
namespace {

using testing::DoubleNear;
using testing::ElementsAre;

TEST(Fence, HoldsBreaksOrIsFlownOver) {
  Scene scene = level_flight();
  // Out of order, and three within one step.
  scene.lines = {line_at(5.15, {3, 100e3}), line_at(2, {1.9, 1e9}), line_at(5.1),
                 line_at(5.05, {2.6, 60e3}), line_at(8)};
  scene.zones = {{"behind", area_of({rectangle({5.15, -5}, {9, 5})})}};
  Running run(scene);
  const std::vector<Event> events = run.finish()->take_events();
  ASSERT_EQ(events.size(), 4);
  const std::tuple<int, Outcome, double> expected[] = {{1, Outcome::kOver, 135e3},
                                                       {3, Outcome::kBroke, 135e3},
                                                       {2, Outcome::kPassed, 75e3},
                                                       {0, Outcome::kHeld, 75e3}};
  for (int n = 0; n < 4; ++n) {
    EXPECT_EQ(events[n].index, std::get<0>(expected[n]));
    EXPECT_EQ(events[n].outcome, std::get<1>(expected[n]));
    EXPECT_NEAR(events[n].moment.kinetic, std::get<2>(expected[n]), 1e-6);
    EXPECT_NEAR(events[n].station, 3, 1e-12);
    EXPECT_NEAR(events[n].top_height, 2.5, 1e-12);
  }
  EXPECT_EQ(run.block().fate, Fate::kStopped);
  EXPECT_EQ(run.block().held_by, 0);
  EXPECT_EQ(run.block().kinetic, 0);
  EXPECT_NEAR(run.block().position.x, 5.15, 1e-3);
}

Outcome first_outcome(const Scene& scene) {
  return of_kind(Running(scene).finish()->take_events(), EventKind::kCrossing).at(0).outcome;
}

TEST(Fence, HoldsOnlyABlockWhoseTopItCovers) {
  Scene scene = level_flight();
  // Turned onto its edge, the cube's top is at 2.707 m rather than 2.5 m.
  for (const auto& [turn, top] : {std::pair(0.0, 2.5), {45, 2 + sqrt(0.5)}}) {
    scene.blocks[0].orientation = turn_about({1, 0, 0}, turn);
    scene.lines = {line_at(5, {top + 0.01, 1e9})};
    EXPECT_EQ(first_outcome(scene), Outcome::kHeld);
    scene.lines = {line_at(5, {top - 0.01, 1e9})};
    EXPECT_EQ(first_outcome(scene), Outcome::kOver);
    EXPECT_NEAR(Running(scene).finish().block().kinetic, 135e3, 1e-6);
  }
}

TEST(Fence, DoesNotHoldABlockThatReachesPastItsEnd) {
  Scene scene = level_flight();
  const auto fence = [](double from, double to, double height = 3) {
    return Line{"", {{{5, from}, {5, to}}}, {height, 1e9}};
  };
  const auto outcome = [&](std::vector<Line> lines) {
    scene.lines = std::move(lines);
    return first_outcome(scene);
  };
  EXPECT_EQ(outcome({fence(-0.51, 0.51)}), Outcome::kHeld);
  EXPECT_EQ(outcome({fence(-0.49, 9)}), Outcome::kOver);
  EXPECT_EQ(outcome({fence(0.49, -9)}), Outcome::kOver);
  EXPECT_EQ(outcome({fence(-0.2, 9), fence(-9, -0.2)}), Outcome::kHeld);
  EXPECT_EQ(outcome({fence(-0.2, 9), fence(-9, -0.2, 2)}), Outcome::kOver);
  EXPECT_EQ(outcome({{"", {{{5, -9}, {5, 0.2}}, {{5, 0.2}, {7, 9}}}, {3, 1e9}}}), Outcome::kHeld);
}

class Wear : public testing::TestWithParam<ContactMethod> {
 protected:
  // Cubes of 135 kJ side by side, each so far behind the one before.
  static Scene volley(int count, double lag, double aside = 2) {
    Scene scene = level_flight();
    scene.run.contacts = GetParam();
    for (int n = 1; n < count; ++n)
      add_block(scene, scene.shapes[0], {-lag * n, aside * n, 2}).velocity = {10, 0, 0};
    return scene;
  }
  static std::vector<double> energies(Running& run) {
    std::vector<double> all;
    for (const BlockRecord& block : run.finish()->blocks()) all.push_back(block.kinetic);
    return all;
  }
  static auto near(double energy) { return DoubleNear(energy, 1e-3); }
};
INSTANTIATE_TEST_SUITE_P(, Wear, testing::Values(ContactMethod::kExact, ContactMethod::kCrowd));

TEST_P(Wear, AFenceAbsorbsItsCapacityOnceHoweverCloseTheBlocksCome) {
  for (const double lag : {0.0, 0.01, 3.0}) {
    Scene scene = volley(4, lag);
    scene.lines = {{"", {{{5.1, -9}, {5.1, 9}}}, {3, 300e3}}, {"", {{{6, -9}, {6, 9}}}, {}}};
    Running run(scene);
    EXPECT_THAT(energies(run), ElementsAre(0, 0, near(105e3), near(135e3))) << lag;
    std::vector<double> absorbed;
    std::vector<Outcome> outcomes;
    for (const Event& crossing : run->take_events()) {
      outcomes.push_back(crossing.outcome);
      if (crossing.index == 0) absorbed.push_back(crossing.absorbed);
    }
    EXPECT_THAT(absorbed, ElementsAre(near(135e3), near(135e3), near(30e3), 0));
    EXPECT_THAT(outcomes, ElementsAre(Outcome::kHeld, Outcome::kHeld, Outcome::kBroke,
                                      Outcome::kPassed, Outcome::kBroke, Outcome::kPassed));
  }
}

TEST_P(Wear, ASecondFenceOnTheSameLineTakesOver) {
  Scene scene = volley(3, 0);
  scene.lines.assign(2, {"", {{{5.1, -9}, {5.1, 9}}}, {3, 150e3}});
  Running run(scene);
  EXPECT_THAT(energies(run), ElementsAre(0, 0, near(105e3)));
}

TEST_P(Wear, ABlockThatOvertopsTheNetWearsItAndOneThatClearsItDoesNot) {
  for (const double height : {3.2, 3.6}) {
    Scene scene = volley(2, 3);
    scene.blocks[0].position.z = height;
    scene.lines = {line_at(5, {3, 200e3})};
    Running run(scene);
    EXPECT_THAT(energies(run), ElementsAre(near(135e3), near(height < 3.5 ? 70e3 : 0)));
  }
}

TEST_P(Wear, AStemThatOneBlockHasBrokenIsGoneForTheNext) {
  Scene scene = volley(2, 6, 0);
  scene.shapes.assign(2, sphere_shape(std::cbrt(0.75 / kPi)));
  scene.stems = {{{5, 0}, 0.2, 20, 20e3}};
  Running run(scene);
  EXPECT_THAT(energies(run), ElementsAre(near(115e3), near(135e3)));
}

TEST_P(Wear, ABlockThatLeansOnAStemSlidesOnOnceAnotherBreaksThat) {
  Scene scene = level_scene(4, {0.1, 0});
  scene.run.contacts = GetParam();
  scene.run.gravity = {2, 0, -9};
  scene.stems = {{{2, 0}, 0.2, 20, 5e3}};
  add_block(scene, box_shape({1, 1, 0.5}), {1.3, 0, 0.25});
  // It flies into the stem at 2 s, 4 m up.
  add_block(scene, box_shape(uniform(1)), {-2, -60, 22}).velocity = {0, 30, 0};
  Running run(scene);
  run.finish([&] {
    if (run->time() < 1.9) {
      ASSERT_NEAR(run.block().position.x, 1.3, 0.01);
    }
  });
  EXPECT_NEAR(run.block().position.x, 1.3 + 0.5 * (2 - 0.9) * 4, 0.1);
}

}  // namespace
}  // namespace scree::test

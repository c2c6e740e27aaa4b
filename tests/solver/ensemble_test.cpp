// Many runs of a lone block.
#include <gmock/gmock.h>

#include "scree/tests/solver/runs.hpp"

namespace scree::test {
namespace {

using Profile = std::vector<std::array<double, 2>>;

// Of Sala (2018): a block of 1 m3, 15 m up a 40 degree slope that meets level ground.
Scene salas_slope(const Ground& ground, double step) {
  Scene scene = empty_scene(60);
  scene.run.step = step;
  scene.run.stop_at_rest = true;
  scene.terrain = {{extrude_profile(Profile{{-20, 16.78}, {0, 0}, {120, 0}}, 100, false), ground}};
  add_block(scene, eota_shape(uniform(1.1218)), {-16.5, 0, 15.05});
  return scene;
}

Estimate salas_run_out(const Ground& ground, double step, int runs) {
  const Estimate run_out =
      run_out_of(Repeats(salas_slope(ground, step), {.random_orientation = true}), runs);
  std::printf("restitution %g, drag %g, step %g: %.2f +- %.2f m\n", ground.restitution, ground.drag,
              step, run_out.mean, run_out.error);
  return run_out;
}

TEST(Sala, RunOutIsInTheRangeAtStepsThatAgree) {
  std::vector<Estimate> run_outs;
  for (const double step : {1e-3, 2e-3, 5e-3}) {
    run_outs.push_back(salas_run_out({1.1, 0.05}, step, 500));
    EXPECT_THAT(run_outs.back().mean, testing::AllOf(testing::Gt(19), testing::Lt(27)));
    for (const Estimate& other : run_outs) EXPECT_LT(fabs(excess_of(run_outs.back(), other)), 3);
  }
}

TEST(Sala, DragShortensItSteadilyAndRestitutionLengthensIt) {
  const Estimate plain = salas_run_out({1.1, 0.05}, 5e-3, 300);
  Estimate last = plain;
  for (const double drag : {0.05, 0.1, 0.2, 0.3}) {
    const Estimate next = salas_run_out({1.1, 0.05, drag}, 5e-3, 150);
    EXPECT_GT(excess_of(std::exchange(last, next), next), 3) << drag;
  }
  EXPECT_GT(excess_of(salas_run_out({1.1, 0.25}, 5e-3, 300), plain), 3);
}

TEST(Ensemble, ARunHasTheSameBitsAloneInABatchOrAsAScene) {
  Scene scene = salas_slope({.friction = 0.6,
                             .drag = 0.1,
                             .friction_max = 2,
                             .rolling = 0.05,
                             .scar_strength = 2e7,
                             .roughness = 0.05},
                            0);
  scene.run.step.reset();
  // So many passages that the journal must grow.
  scene.watch = {{{-20, 20}, {2e-3, 0}, {0, -2e-3}, 30'000, 20'000}, 0.5};
  const Repeats repeats(scene, {.volumes = {.values = {0.01, 1, 3}}, .random_orientation = true});
  const std::vector<RunRecord> batch = repeats.run(4, 10, 0.1);
  for (const RunRecord& in_batch : batch) {
    const RunRecord alone = repeats.run(1, static_cast<int>(in_batch.run), 0.1).at(0);
    const auto as_scene = run_scene(
        repeats.context(0.1), in_batch.run, *single_rank(), [] { return false; },
        [](const std::string&) {});
    for (const RunRecord& other : {alone, as_scene.value_or(RunRecord{})}) {
      EXPECT_EQ(other.blocks.at(0).position, in_batch.blocks[0].position);
      EXPECT_EQ(other.steps, in_batch.steps);
      EXPECT_EQ(other.events.size(), in_batch.events.size());
    }
  }
  EXPECT_GT(batch[0].events.size(), 12'288);
}

// Blocks are thrown into a bowl of jagged ground, from which the only way out is through it.
TEST(Ensemble, InAMillionImpactsNoBlockPassesThroughOrGainsEnergy) {
  const Height bowl = [](double x, double y) {
    const double jag = std::sin(1e4 * std::sin(12.9 * x + 78.2 * y));
    return 0.12 * (x * x + y * y) + 0.12 * jag;
  };
  const HeightField ground = raster_of({{-40, 40}, {0.5, 0}, {0, -0.5}, 160, 160}, bowl);
  const Shape shapes[] = {eota_shape({0.9, 0.6, 0.4}), box_shape({0.3, 0.3, 0.3}),
                          box_shape({1.2, 0.8, 0.2})};
  std::int64_t impacts = 0;
  double deepest = 0, most_gained = 0;
  for (int lot = 0; impacts < 1'000'000; ++lot) {
    Scene scene = empty_scene(20);
    scene.run = {20, 0.02, lot};
    scene.terrain = {{.ground = {0.3 + 0.4 * (lot % 4), 0.5 + 0.1 * (lot % 5)}, .heights = ground}};
    scene.watch.slowest_impact = 0;
    BlockRelease& block = add_block(scene, shapes[lot % 3], {0, 0, 3});
    block.velocity = lot % 7 == 0 ? Vec3{10, 5, -20} : Vec3{2, 1, 0};
    block.spin = {3, 20, 5};
    for (const RunRecord& run :
         Repeats(scene, {.random_orientation = true, .scatter = 2}).run(20)) {
      const BlockRecord& end = run.blocks[0];
      ASSERT_NE(end.fate, Fate::kExited);
      const Pose pose{end.position, rotation_matrix(end.orientation)};
      const ConvexPolyhedron& hull = scene.shapes[0].hull;
      for (const HullEdge& edge : hull.edges) {
        for (int k = 0; k <= 16 && end.fate == Fate::kStopped; ++k) {
          const Vec3 point =
              pose.to_world(Segment{hull.vertices[edge.from], hull.vertices[edge.to]}.at(k / 16.0));
          deepest = max(deepest, ground.view().height_at(plan(point)) - point.z);
        }
      }
      for (const Event& impact : run.events) {
        ASSERT_GT(impact.height, 0.9 * scene.shapes[0].inner_radius);
        ASSERT_LT(impact.height, kInfinity);
        most_gained = max(most_gained, -impact.absorbed / impact.moment.kinetic);
      }
      impacts += std::ssize(run.events);
    }
  }
  std::printf("%ld impacts: deepest edge at rest %.2g m, greatest relative gain %.2g\n", impacts,
              deepest, most_gained);
  EXPECT_LT(deepest, 1e-3);
  EXPECT_LT(most_gained, 1e-9);
}

}  // namespace
}  // namespace scree::test

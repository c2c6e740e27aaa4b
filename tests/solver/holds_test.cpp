// Anchors, bonds, and blocks that are fixed or driven.
#include "scree/tests/solver/crowds.hpp"

namespace scree::test {
namespace {

const Shape kCube = box_shape(uniform(1));
constexpr double kWeight = 2700 * kGravity;

TEST(Anchor, HoldsUpToItsForce) {
  const auto fall = [](double force) {
    Scene scene = crowd_scene(2);
    add_block(scene, kCube, {0, 0, 100}).supports.edit().anchor = {force};
    return 100 - Running(scene).finish().block().position.z;
  };
  EXPECT_LT(fall(1.02 * kWeight), 1e-9);
  EXPECT_GT(fall(0.98 * kWeight), 15);
}

TEST(Anchor, HoldsUpToItsTorque) {
  const auto fall = [](double torque) {
    Scene scene = crowd_scene(2);
    add_block(scene, box_shape({4, 1, 0.5}), {0, 0, 100}).supports.edit().anchor = {100 * kWeight,
                                                                                    torque};
    add_block(scene, kCube, {1.5, 0, 100.75});
    return 100 - Running(scene).finish().block().position.z;
  };
  EXPECT_LT(fall(1.55 * kWeight), 1e-3);
  EXPECT_GT(fall(0.9 * kWeight), 5);
}

TEST(Anchor, TakesItsForceTimesItsGiveFromABlowAtAnyStep) {
  for (const double step : {0.002, 0.0005}) {
    const auto speed = [&](double energy) {
      Scene scene = space_scene(1);
      scene.run.step = step;
      // The two go on together with half the energy.
      add_block(scene, kCube, {}).supports.edit().anchor = {.force = 2e4, .give = 0.05};
      add_block(scene, kCube, {-1.1, 0, 0}).velocity = {sqrt(4 * energy / 2700), 0, 0};
      return Running(scene).finish().block().velocity.x;
    };
    EXPECT_NEAR(speed(900), 0, 1e-6);
    EXPECT_NEAR(speed(3700), 1, 0.02);
  }
}

TEST(Bond, CantileverHoldsUpToItsTorque) {
  const auto fall = [](double torque) {
    Scene scene = crowd_scene(2);
    for (int n = 0; n < 3; ++n)
      add_block(scene, kCube, {1.0 * n, 0, 100}).supports.edit().bond = {2.5 * kWeight, torque};
    scene.blocks[0].is_fixed = true;
    return 100 - Running(scene).finish().block(2).position.z;
  };
  EXPECT_LT(fall(2.1 * kWeight), 2e-3);
  // The faces' own contact bears some of the moment, against the bond's pull.
  EXPECT_GT(fall(0.5 * kWeight), 5);
}

TEST(Bond, KeepsABodyTogetherInFlight) {
  Scene scene = space_scene(2);
  for (const double x : {-0.5, 0.5}) {
    BlockRelease& block = add_block(scene, kCube, {x, 0, 0});
    block.supports.edit().bond = {1e4}, block.spin = {0, 0, 2}, block.velocity = {0, 2 * x, 0};
  }
  const auto apart = [&] {
    Running run(scene);
    run.finish();
    return norm(run.block(0).position - run.block(1).position);
  };
  // It takes 5.4 kN.
  EXPECT_NEAR(apart(), 1, 0.005);
  scene.blocks[0].supports.edit().bond.force = 5e3;
  EXPECT_GT(apart(), 2);
}

TEST(DrivenBlock, FollowsItsPathAndPushesWhatSleeps) {
  Scene scene = crowd_scene(8);
  scene.run.stop_at_rest = true;
  BlockRelease& blade = add_block(scene, box_shape({0.5, 4, 2}), {-2, 0, 1});
  blade.is_fixed = true;
  blade.supports.edit().path = {{1.5, {-2, 0, 1}}, {5.5, {2, 0, 1}}};
  add_block(scene, kCube, {0, 0, 0.5});
  Running run(scene);
  EXPECT_EQ(run.finish().block(0).position, (Vec3{2, 0, 1}));
  // It slides on from 1 m/s.
  EXPECT_NEAR(run.block(1).position.x, 2.75 + 0.5 / (0.7 * kGravity), 0.01);
  EXPECT_LT(run->time(), 7);
}

TEST(DrivenBlock, LetsGoOfItsPassengerWheneverItStops) {
  for (int steps = 100; steps < 120; ++steps) {
    const double time = 0.004 * steps;
    Scene scene = crowd_scene(2);
    BlockRelease& belt = add_block(scene, box_shape({8, 4, 1}), {0, 0, 0.5});
    belt.is_fixed = true;
    belt.supports.edit().path = {{0, {0, 0, 0.5}}, {time, {time, 0, 0.5}}};
    add_block(scene, kCube, {0, 0, 1.5}).velocity = {1, 0, 0};
    ASSERT_NEAR(Running(scene).finish().block(1).position.x, time + 0.5 / (0.7 * kGravity), 0.01);
  }
}

TEST(Debris, FallsIfNothingBearsIt) {
  Scene scene = crowd_scene(3);
  scene.run.step = 3e-4, scene.run.stop_at_rest = true;
  BlockRelease& block = add_block(scene, kCube, {0, 0, 4});
  block.kind = BlockKind::kDebris, block.is_placed = true;
  EXPECT_NEAR(Running(scene).finish().block().position.z, 0.5, 0.01);
}

// A checkpoint that never reaches the disk.
class Kept : public SavedState {
 public:
  explicit Kept(const Scene& scene) : run_(scene), snapshot_(run_->snapshot()) {}

  std::int64_t rows(const std::string& name) const override {
    return snapshot_.tables().contains(name) ? snapshot_.tables().at(name).rows : 0;
  }
  std::vector<double> read(const std::string& name, int columns,
                           std::span<const RowRange> ranges) const override {
    std::vector<double> chosen;
    for (const auto [first, count] : ranges) {
      if (count == 0) continue;
      const std::vector<double> all = snapshot_.tables().at(name).fetch();
      std::copy_n(all.begin() + first * columns, count * columns, std::back_inserter(chosen));
    }
    return chosen;
  }

 private:
  Running run_;
  Snapshot snapshot_;
};

TEST(Debris, IsRestoredOnlyIntoTheSameBlocks) {
  const auto heap_of = [](const std::vector<double>& scales) {
    Scene scene = crowd_scene(1);
    for (const double scale : scales) {
      BlockRelease& block = add_block(scene, kCube, {3 * scale, 0, scale / 2});
      block.kind = BlockKind::kDebris, block.is_placed = true, block.scale = scale;
    }
    return scene;
  };
  const Kept saved(heap_of({1, 2}));
  const auto refusal = [&](const Scene& scene) -> std::string {
    try {
      const std::unique_ptr<Communicator> ranks = single_rank();
      const Warn quiet = [](const std::string&) {};
      const Simulation restored(scene, make_world(scene, quiet), scene.blocks, *ranks, quiet,
                                &saved);
      return "";
    } catch (const Error& error) {
      return error.what();
    }
  };
  EXPECT_EQ(refusal(heap_of({1, 2 + 1e-14})), "");
  for (const Scene& other : {heap_of({1}), heap_of({1, 2.001}), heap_of({1, 2, 3})})
    EXPECT_NE(refusal(other).find("holds other blocks"), std::string::npos);
}

TEST(FixedBlock, BearsSandAndStaysPut) {
  Scene scene = sand_scene(0.5, 0.05, {{-0.1, -0.1, 1}, {0.1, 0.1, 1.1}});
  add_block(scene, kCube, {0, 0, 0.5}).is_fixed = true;
  Running run(scene);
  EXPECT_EQ(run.finish().block().position, (Vec3{0, 0, 0.5}));
  for (const Vec3 point : run.vectors(PointQuantity::kPosition)) ASSERT_GT(point.z, 0.95);
}

}  // namespace
}  // namespace scree::test
